#pragma once

#include <QString>

#include <cstdint>

namespace milliard {

/// How far a view's picture can be trusted, and where all of its rows are.
struct ViewStatus {
    /// An outdated picture answers an earlier question, and stands in until there is a new one.
    enum class State : std::uint8_t { Waiting, Estimate, Exact, Outdated, Failed };

    State state = State::Waiting;
    /// Of the table, that an estimate stands on.
    double share = 0;
    double seconds = 0;
    QString error;

    /// These add up to the rows that the table's filter keeps.
    std::int64_t shown = 0;
    std::int64_t outside = 0;
    std::int64_t null = 0;
    /// Those of the outside ones that a log axis cannot show.
    std::int64_t notPositive = 0;

    /// What is under the mouse.
    QString readout;
};

} // namespace milliard
