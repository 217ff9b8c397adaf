#pragma once

#include "core/engine/engine.h"
#include "core/remote/archives.h"
#include "core/scan/executor.h"

// The registry of services, through RegTAP 1.1. What takes a Progress blocks, and throws Error and Cancelled.
namespace milliard::remote {

/// MILLIARD_REGISTRY, or else a public one.
std::string usualRegistry();

struct RegistrySearch {
    /// Parted by blanks. Each must be a resource's short name, or in its title, description or subjects. Without
    /// any, the search gives the known services and asks no registry.
    std::string keywords;
    /// Without any, all.
    std::vector<Protocol> protocols;
    std::string registry = usualRegistry();
};

struct FoundServices {
    /// By title.
    std::vector<Service> services;
    /// Why some are or may be missing.
    std::string truncation;
};

FoundServices searchRegistry(Engine& engine, const Executor& executor, const RegistrySearch& search,
                             const Progress& progress);

/// The address and then the mirrors of the registered service of that short name, whose case does not count. Empty if
/// there is none, and an Error if there are several.
std::vector<std::string> tapUrlsOf(Engine& engine, const Executor& executor, const std::string& shortName,
                                   const Progress& progress);

/// `service` is an address already, or the short name of a known service, or else of a registered one.
std::string addressOf(Engine& engine, const Executor& executor, Protocol protocol, const std::string& service,
                      const Progress& progress);

} // namespace milliard::remote
