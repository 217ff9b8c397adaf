#pragma once

#include "core/node/discretion.h"
#include "core/node/explore/sessions.h"

namespace milliard::node {

/// Offers an engine's queries on some tables to `milliard://` clients. They can open, derive and save nothing.
class EngineDoor {
public:
    /// The tables go by their titles. Throws Error for one that is not on this machine.
    EngineDoor(Engine& engine, const std::vector<TableState>& tables, TapSettings limits, HttpServer::Log log);

    /// It uses this door.
    HttpServer::Route route();

private:
    struct Offered {
        TableRef table;
        served::Offer offer;
    };
    class Relay;

    Response answer(const Request& request);
    Response answerQuestion(const Request& request);
    Engine::Indexing indexingFor(const served::WatchNews& news);
    const Offered& find(const std::string& name) const;

    Engine& m_engine;
    TapSettings m_limits;
    Discretion m_discretion;
    std::vector<Offered> m_offered;
    Sessions m_sessions;
};

} // namespace milliard::node
