#include "core/node/http/tls.h"

#include "core/base/error.h"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <system_error>

namespace milliard::node {
namespace {

std::string lastTlsProblem() {
    const auto code = ERR_get_error();
    if (ERR_SYSTEM_ERROR(code)) {
        return std::generic_category().message(ERR_GET_REASON(code));
    }
    const char* reason = ERR_reason_error_string(code);
    return reason != nullptr ? reason : "no reason is known";
}

} // namespace

Tls::Tls(const HttpSettings& settings) {
    if (settings.certificateFile.empty() && settings.keyFile.empty()) {
        return;
    }
    m_context = {SSL_CTX_new(TLS_server_method()), SSL_CTX_free};
    if (!m_context) {
        fail("cannot set up TLS: {}", lastTlsProblem());
    }
    SSL_CTX* context = m_context.get();
    SSL_CTX_set_min_proto_version(context, TLS1_2_VERSION);
    // OpenSSL would ask at the terminal.
    SSL_CTX_set_default_passwd_cb(context, [](char*, int, int, void*) { return -1; });
    if (SSL_CTX_use_certificate_chain_file(context, settings.certificateFile.c_str()) != 1) {
        fail("cannot read a certificate in PEM from {}: {}", settings.certificateFile, lastTlsProblem());
    }
    if (SSL_CTX_use_PrivateKey_file(context, settings.keyFile.c_str(), SSL_FILETYPE_PEM) != 1 ||
        SSL_CTX_check_private_key(context) != 1) {
        fail("{} must hold the certificate's key, in PEM and without a passphrase: {}", settings.keyFile,
             lastTlsProblem());
    }
}

bool Tls::accept(int socket, Session& session) const {
    if (!m_context) {
        return true;
    }
    session = {SSL_new(m_context.get()), SSL_free};
    if (!session || SSL_set_fd(session.get(), socket) != 1) {
        return false;
    }
    SSL_set_accept_state(session.get());
    return true;
}

} // namespace milliard::node
