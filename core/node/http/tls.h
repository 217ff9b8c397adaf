#pragma once

#include "core/node/settings.h"

#include <openssl/types.h>

#include <memory>

namespace milliard::node {

/// A server's certificate and key, if it has any.
class Tls {
public:
    using Session = std::shared_ptr<SSL>;

    /// Throws Error.
    explicit Tls(const HttpSettings& settings);

    /// Leaves `session` empty on a plain server. The handshake comes with the first read. False if memory is short.
    bool accept(int socket, Session& session) const;

private:
    std::shared_ptr<SSL_CTX> m_context;
};

} // namespace milliard::node
