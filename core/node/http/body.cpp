#include "core/node/http/body.h"

#include "core/base/text.h"
#include "core/node/settings.h"
#include "core/table/cache_entry.h"

namespace milliard::node {
namespace {

/// Gathers a multipart body, one part after another.
class Parts {
public:
    Parts(Form& form, std::uint64_t uploadBytes) : m_form(form), m_uploadBytes(uploadBytes) {}

    void begin(const httplib::MultipartFormData& part) {
        end();
        m_name = part.name;
        if (part.filename.empty() && lowered(part.content_type).find("xml") == std::string::npos) {
            m_text = &m_form.parameters.emplace(uppered(m_name), "")->second;
        } else {
            m_file.emplace("upload", 0);
        }
    }

    void add(std::string_view bytes) {
        if (m_file) {
            m_file->file().append(bytes);
            checkUploadSize(m_uploaded += bytes.size(), m_uploadBytes);
        } else if (m_text != nullptr) {
            *m_text += bytes;
            m_form.checkSize(m_uploadBytes);
        }
    }

    void end() {
        if (m_file && !m_form.files.emplace(m_name, m_file->mapSoFar()).second) {
            refuse(400, "two files are named {}", shortened(m_name));
        }
        m_file.reset();
        m_form.checkSize(m_uploadBytes);
    }

private:
    Form& m_form;
    std::uint64_t m_uploadBytes;
    std::uint64_t m_uploaded = 0;
    std::string m_name;
    std::string* m_text = nullptr;
    std::optional<PendingEntry> m_file;
};

/// 0 where none is stated.
std::uint64_t statedLength(const httplib::Request& request) {
    if (request.has_header("Content-Encoding")) {
        refuse(415, "a request cannot be compressed");
    }
    const std::optional<std::uint64_t> length =
        request.has_header("Content-Length") ? numberIn<std::uint64_t>(request.get_header_value("Content-Length")) : 0;
    if (!length) {
        refuse(400, "Content-Length is no number");
    }
    return *length;
}

} // namespace

std::string readBytes(const httplib::Request& request, const httplib::ContentReader& reader, Connection& connection,
                      std::size_t mostBytes) {
    const std::uint64_t length = statedLength(request);
    if (length == 0 || request.has_header("Transfer-Encoding") || request.is_multipart_form_data()) {
        refuse(400, "this takes a body of plain bytes, with a Content-Length");
    }
    if (length > mostBytes) {
        refuse(413, "the request is longer than the limit of {} MiB", mostBytes >> 20U);
    }
    connection.allowMore();
    std::string body;
    const bool isWhole = reader([&](const char* bytes, std::size_t size) {
        body.append(bytes, size);
        connection.allowMore();
        return true;
    });
    if (!isWhole) {
        refuse(400, "the request's body is cut off");
    }
    return body;
}

void readBody(const httplib::Request& request, const httplib::ContentReader& reader, Connection& connection,
              std::uint64_t uploadBytes, Form& form) {
    const bool isChunked = equalIgnoringCase(request.get_header_value("Transfer-Encoding"), "chunked");
    const std::uint64_t length = statedLength(request);
    if (!isChunked && length == 0) {
        return;
    }

    connection.allowMore();
    bool isWhole = false;
    if (request.is_multipart_form_data()) {
        checkUploadSize(length - std::min<std::uint64_t>(length, 2 * HttpSettings::parameterBytes), uploadBytes);
        Parts parts(form, uploadBytes);
        isWhole = reader(
            [&](const httplib::MultipartFormData& part) {
                parts.begin(part);
                return true;
            },
            [&](const char* bytes, std::size_t size) {
                parts.add({bytes, size});
                connection.allowMore();
                return true;
            });
        parts.end();
    } else {
        // An encoded byte takes up to three.
        checkParameterSize(length / 3);
        std::string text;
        isWhole = reader([&](const char* bytes, std::size_t size) {
            checkParameterSize(text.append(bytes, size).size() / 3);
            connection.allowMore();
            return true;
        });
        form.addEncoded(text);
    }
    if (!isWhole) {
        refuse(400, "the request's body is cut off or malformed");
    }
}

} // namespace milliard::node
