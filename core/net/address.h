#pragma once

#include "core/net/http.h"

namespace milliard::net {

/// Encoded, and with the parameters added. Throws Error unless it is http or https, has a host and holds no password.
std::string checkedUrl(const std::string& url, const Parameters& parameters = {});
std::string formText(const Parameters& parameters);
/// For a parameter, or for one step of a path.
std::string encoded(const std::string& text);
/// `reference` may be relative.
std::string resolvedUrl(const std::string& base, const std::string& reference);

/// The scheme, the host and the port.
std::string originOf(const std::string& url);
std::string pathOf(const std::string& url);
bool isLoopback(const std::string& url);

} // namespace milliard::net
