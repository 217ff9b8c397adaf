#pragma once

#include "core/node/settings.h"

namespace httplib {
struct Request;
}

namespace milliard::node {

/// Decides from its head alone whether a request is let in.
class Gate {
public:
    /// Throws Error for settings that would leave the server open to others, or that make no sense.
    explicit Gate(HttpSettings settings);

    /// Returns the server's URL as this client knows it. Throws Refusal.
    std::string admit(const httplib::Request& request) const;

private:
    bool isOwnUrl(const std::string& url) const;

    HttpSettings m_settings;
};

} // namespace milliard::node
