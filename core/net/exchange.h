#pragma once

#include "core/net/http.h"

namespace milliard::net {

/// One request and its reply, whatever the status.
struct Exchange {
    /// The body is that of a status which is no success.
    Response response;
    /// As the server wrote it.
    std::string location;
    std::chrono::seconds retryAfter{};
    bool wasSignedIn = false;
    /// Why no whole reply came; empty if one did.
    std::string fault;
    bool isWorthRepeating = false;
};

/// `consume` gets the body of a success, piece by piece. Throws what that throws, Error and Cancelled.
Exchange exchangeOnce(const Request& request, const std::function<void(std::string_view)>& consume,
                      const Progress& progress);

} // namespace milliard::net
