#pragma once

#include "core/formats/source.h"
#include "core/net/http.h"
#include "core/served/frames.h"

namespace milliard::served {

/// The way to one table of a server. For any thread.
class Line {
public:
    /// Throws Error for an address that makes no sense.
    explicit Line(const Source& source);

    const std::string& source() const { return m_source; }
    const std::string& table() const { return m_table; }

    /// Sends a message, and passes on those of the reply as they come. Blocks; throws net::Unavailable if the server
    /// is out of reach, Error, Cancelled, and what `take` throws.
    void call(std::string_view verb, std::string message, const FrameReader::Taker& take,
              const std::stop_token& stop) const;

    /// The same for a reply of one message.
    std::string callForOne(std::string_view verb, std::string message, const std::stop_token& stop) const;

private:
    std::string m_source;
    std::string m_table;
    /// As HTTP knows the server.
    std::string m_root;
    std::shared_ptr<net::KeptConnections> m_connections = net::keepConnections();
};

} // namespace milliard::served
