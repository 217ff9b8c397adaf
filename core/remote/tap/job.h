#pragma once

#include "core/net/http.h"

namespace milliard::remote {

/// A job of the Universal Worker Service, which is deleted at the server when this ends. It all blocks, and throws
/// Error and Cancelled.
class UwsJob {
public:
    UwsJob(net::Request creation, const Progress& progress);
    ~UwsJob();
    UwsJob(const UwsJob&) = delete;
    UwsJob& operator=(const UwsJob&) = delete;

    /// Returns the address of its result.
    std::string run(const std::function<void(const std::string&)>& onPhase, const Progress& progress);

    const net::Traffic& traffic() const { return m_traffic; }

private:
    net::Response send(const net::Request& request, const Progress& progress);
    std::string errorDetail(const Progress& progress);

    std::string m_service;
    std::string m_url;
    net::Traffic m_traffic;
};

} // namespace milliard::remote
