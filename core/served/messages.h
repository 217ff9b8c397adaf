#pragma once

#include "core/engine/engine.h"

// What a client and a server say to each other. docs/remote.md gives the bytes.
namespace milliard::served {

/// Is answered with an Offer.
struct Opening {
    std::string table;
};

struct Offer {
    /// The same after a restart, for as long as the table is.
    Digest version;
    TableInfo info;
};

/// Is answered with a series of Answers.
struct Question {
    /// A number that a client draws when it opens a table.
    std::uint64_t session = 0;
    std::string table;
    Digest version;
    /// Stands for the query's `watching` within the session; 0 for none.
    std::uint64_t watch = 0;
    /// Its table and its token are not sent.
    Query query;
};

/// Is answered with the state of the indexing.
struct WatchNews {
    std::uint64_t session = 0;
    std::vector<std::uint64_t> kept;
    std::vector<std::uint64_t> ended;
};

/// For the four above, Answer and Engine::Indexing.
template <class Message>
std::string encode(const Message& message);

/// Throws Error unless the bytes are just one such message.
template <class Message>
Message decode(std::string_view bytes);

} // namespace milliard::served
