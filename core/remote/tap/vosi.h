#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

// What a TAP service says of itself.
namespace milliard::remote {

struct Capabilities {
    std::optional<std::int64_t> defaultRows;
    std::optional<std::int64_t> mostRows;
    bool takesUploads = false;
    /// It offers that format for results, so it can be expected to read it too.
    bool knowsBinary2 = false;
    std::optional<std::int64_t> uploadBytes;
    std::optional<std::int64_t> uploadRows;
    /// The names of its own functions.
    std::vector<std::string> functions;
};

/// Throws Error.
Capabilities readCapabilities(std::string_view xml);

struct ArchiveTable {
    std::string schema;
    /// As a query must spell it, with its schema and any quotes.
    std::string name;
    /// As the service lists it.
    std::string listedName;
    std::string description;
};

struct ArchiveColumn {
    /// As a query must spell it.
    std::string name;
    std::string type;
    std::string unit;
    std::string ucd;
    std::string description;
    bool isIndexed = false;
};

} // namespace milliard::remote
