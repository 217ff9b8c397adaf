#pragma once

#include "core/binning/grid.h"
#include "core/engine/derivation.h"
#include "core/expr/scope.h"

namespace milliard {

// Readers of what is typed for a script, a dialog or the command line. They throw Error, which quotes the text.

/// Runs `work`, and adds to any ExpressionError its place in `text`.
template <class Work>
auto within(std::string_view text, const Work& work) {
    try {
        return work();
    } catch (const ExpressionError& error) {
        throw Error(error.describeIn(text));
    }
}

/// Checked, but not resolved.
inline Expression readTyped(const Scope& scope, std::string_view text) {
    return within(text, [&] { return scope.read(text); });
}
Statistic readStatistic(const Scope& scope, std::string_view text);

/// Resolved, from KEY or KEY=KEY.
JoinKey readJoinKey(const Scope& left, const Scope& right, std::string_view text);

/// The first of `marks` that lies in no brackets or quotes, or else the text's size.
std::size_t findOutsideBrackets(std::string_view text, std::string_view marks);
/// Its trimmed parts between such commas; none for a blank text.
std::vector<std::string> splitAtCommas(std::string_view text);

} // namespace milliard
