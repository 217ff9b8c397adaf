#pragma once

#include "core/document/workspace.h"
#include "core/remote/federation/step.h"
#include "core/remote/tap/uploads.h"

// Queries that name tables at TAP services, as gaia:source, or that have XMATCH.
namespace milliard::remote {

struct Node {
    /// From NAME=URL[,MIRROR…]. Throws Error.
    static Node read(std::string_view text);

    std::string name;
    /// The first is tried first.
    std::vector<std::string> urls;
};

/// It takes any text.
bool isFederated(std::string_view query);
/// The prefixes of its tables, each once.
std::vector<std::string> nodesIn(std::string_view query);

/// As far as that needs no look at a table. Throws ExpressionError.
void checkFederated(std::string_view query);

struct FederatedQuery {
    std::string adql;
    std::vector<TableState> localTables;
    /// A prefix that is not among these is a known archive's, or else a short name in the registry.
    std::vector<Node> nodes;
    bool isAsync = false;
    /// Gets each as it ends.
    std::function<void(const Step&)> onStep = [](const Step&) {};
};

struct Federated {
    Fetched result;
    std::vector<Step> steps;
    std::vector<std::string> warnings;
    /// The query, and where each of its tables was found.
    std::vector<HeaderEntry> provenance;
};

/// Blocks; throws ExpressionError, Error and Cancelled.
Federated runFederated(Engine& engine, const Executor& executor, const FederatedQuery& query, const Progress& progress);

/// The same for a plain query to one service, given by its address or its short name, which gets the uploads it names.
Federated queryArchive(Engine& engine, const Executor& executor, const std::string& service, TapQuery query,
                       std::span<const Offer> offers, const Progress& progress);

} // namespace milliard::remote
