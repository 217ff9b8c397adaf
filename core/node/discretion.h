#pragma once

#include "core/document/workspace.h"
#include "core/node/http/server.h"

namespace milliard::node {

/// Keeps this machine's paths from clients.
class Discretion {
public:
    Discretion(const std::vector<TableState>& tables, HttpServer::Log log);

    bool allows(std::string_view message) const;
    /// What the client is told. The operator is told what that leaves out.
    Refusal refusalFor(const std::exception& error) const;

private:
    std::vector<std::string> m_privateWords;
    HttpServer::Log m_log;
};

} // namespace milliard::node
