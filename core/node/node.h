#pragma once

#include "core/node/catalogue.h"
#include "core/node/discretion.h"
#include "core/node/results.h"
#include "core/node/tap/uws.h"

namespace milliard::node {

struct Descriptions;

/// Offers some tables through the IVOA's protocols.
class Node {
public:
    struct Means {
        /// It should keep no derived tables, since clients decide how many there are.
        Engine& engine;
        const Executor& executor;
        Adopt adopt;
        HttpServer::Log log;
    };

    /// The tables go by their titles. Blocks while it prepares them; throws Error and Cancelled.
    Node(Means means, const std::vector<TableState>& tables, TapSettings tap, HttpSettings http,
         const Progress& progress);

    /// They use this node, and the last takes any path.
    std::vector<HttpServer::Route> routes();

private:
    Response answerTap(const Request& request);
    Response answerCone(const Request& request);
    Response answerFootprint(const Request& request) const;
    Descriptions describeTo(const Request& request) const;

    /// The same work, whose errors are fit for a client.
    Job::Work guarded(Job::Work work) const;
    Response runQuery(const Form& form, const Progress& progress) const;
    Response runAtOnce(const Job::Work& work, const Request& request);

    Means m_means;
    TapSettings m_tap;
    HttpSettings m_http;
    std::string m_since;
    Catalogue m_catalogue;
    Discretion m_discretion;
    Spooler m_spooler;
    Job::Work m_query;
    /// Apart from the asynchronous ones, which could hold them up for hours.
    Jobs m_synchronous;
    Uws m_asynchronous;
};

} // namespace milliard::node
