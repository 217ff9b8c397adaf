#pragma once

#include "core/sky/sphere.h"

#include <array>
#include <functional>
#include <string>
#include <vector>

namespace milliard::samp {

struct Message;

/// A message from another program, read but not yet acted on.
struct Arrival {
    enum class Kind : std::uint8_t { Table, Selection, Row, Position };
    static constexpr std::array<std::string_view, 4> kindNames{"table", "selection", "row", "position"};

    Kind kind = Kind::Table;
    std::string sender;
    /// Tells a sender who waits how it went: with the error, or with nothing. It returns at once.
    std::function<void(const std::string&)> answer;
    /// What is wrong with it, if anything.
    std::string fault;

    std::string tableId;
    std::string url;
    std::string name;
    bool isFits = false;
    /// As the sender counts them, rising, and each once.
    std::vector<std::int64_t> rows;
    /// In ICRS.
    SkyPosition position;

    std::string_view kindName() const { return kindNames.at(static_cast<std::size_t>(kind)); }

    /// Throws Error for an MType that is none of ours.
    static Arrival of(const Message& message);
};

} // namespace milliard::samp
