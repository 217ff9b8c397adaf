#pragma once

#include <QString>

#include <QStringList>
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
    /// Those that have values but no place, such as negative ones on a log axis.
    std::int64_t unplottable = 0;
    QString whyUnplottable;
    /// There is something to see besides its rows.
    bool showsMore = false;
    /// Why parts of the picture are missing.
    QStringList problems;
    /// What is under the mouse.
    QString readout;
};

} // namespace milliard
