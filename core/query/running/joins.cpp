#include "core/query/meaning/shapes.h"
#include "core/query/running/runner.h"

#include <algorithm>

namespace milliard::adql {

/// Finds in a join's conditions what leads straight to the pairs: keys, or nearness on the sky.
struct Runner::Sides {
    Sides(const Rows& left, const Rows& right, const Conditions& on) : rows{&left, &right} {
        for (const Expression& condition : on) {
            const std::optional<Nearness> nearness = Nearness::in(condition);
            if (!match && nearness) {
                match = matchFor(*nearness);
            }
            const std::vector<Expression>& values = condition.arguments();
            const int first = condition.isCallOf("=", 2) ? sideOf({values[0]}) : neither;
            if (first != neither && sideOf({values[1]}) == 1 - first) {
                keys.push_back({values[first], values[1 - first]});
            } else {
                others.push_back(condition);
            }
        }
        // Within a wide radius a key is likely to leave fewer pairs.
        constexpr double wide = 600;
        if (match && !keys.empty() && match->radius > wide && match->radius < halfTurnInArcsec) {
            match.reset();
        }
    }

    static constexpr int neither = -2;

    /// The one side whose columns they use.
    int sideOf(const std::vector<Expression>& expressions) const {
        const Symbols used = symbolsIn(expressions);
        for (const int side : {0, 1}) {
            if (!used.empty() && std::ranges::all_of(used, [&](const std::string& symbol) {
                    return rows[side]->values.contains(symbol);
                })) {
                return side;
            }
        }
        return neither;
    }

    /// It reaches a hair too far, and the condition itself then decides.
    std::optional<Matching> matchFor(const Nearness& nearness) const {
        constexpr double toArcsec = 3600 * (1 + 1e-6);
        const auto [a, b] = nearness.positions;
        const int first = sideOf({a.longitude, a.latitude});
        if (first == neither || sideOf({b.longitude, b.latitude}) != 1 - first) {
            return std::nullopt;
        }
        std::array<SkySide, 2> sides;
        for (const int side : {0, 1}) {
            const SkyColumns& position = side == first ? a : b;
            sides[side].position = {rows[side]->inTable(position.longitude), rows[side]->inTable(position.latitude)};
        }
        if (const std::optional<Value> radius = constantValue(nearness.reach)) {
            return Matching{sides[0], sides[1], std::fmin(std::fmax(toDouble(*radius) * toArcsec, 0), halfTurnInArcsec),
                            Find::All};
        }

        // A reach that varies is the sum of an error on each side.
        const auto addError = [&](const Expression& term) {
            const int side = constantValue(term) ? 0 : sideOf({term});
            if (side != neither) {
                const Expression error =
                    Expression::call("*", {rows[side]->inTable(term), Expression::literal(toArcsec)});
                sides[side].error = sides[side].error ? Expression::call("+", {*sides[side].error, error}) : error;
            }
            return side != neither;
        };
        const Expression& reach = nearness.reach;
        const bool isFound =
            addError(reach) ||
            (reach.isCallOf("+", 2) && addError(reach.arguments()[0]) && addError(reach.arguments()[1])) ||
            (reach.isCallOf("-", 2) && addError(reach.arguments()[0]) &&
             addError(Expression::call("-", {reach.arguments()[1]})));
        return isFound ? std::optional(Matching{sides[0], sides[1], halfTurnInArcsec, Find::All}) : std::nullopt;
    }

    std::array<const Rows*, 2> rows;
    std::optional<Matching> match;
    /// Over symbols, like the others.
    std::vector<JoinKey> keys;
    Conditions others;
};

Runner::Rows Runner::paired(const Rows& left, const Rows& right, const Conditions& on, Keep keep,
                            const Symbols& wanted) {
    Sides sides(left, right, on);
    const Conditions& tested = sides.match ? on : sides.others;
    const std::optional<Expression> condition = tested.empty() ? std::nullopt : std::optional(connected("and", tested));
    const Symbols columns = alsoFor(wanted, tested);
    const auto extractOf = [&](const Rows& rows) {
        Symbols own = columns;
        std::erase_if(own, [&](const std::string& symbol) { return !rows.values.contains(symbol); });
        return rows.extract(own);
    };
    const std::string description =
        fmt::format("{} with {}{}{}", left.description(), right.description(),
                    on.empty() ? "" : " on " + connected("and", on).text(),
                    keep == Keep::Inner ? "" : fmt::format(", keep {}", keepNames[static_cast<std::size_t>(keep)]));

    if (sides.match) {
        sides.match->left.from = extractOf(left);
        sides.match->right.from = extractOf(right);
        sides.match->keep = keep;
        sides.match->condition = condition;
        return made({*sides.match}, columns, "cross-match " + description);
    }
    Joining joining{extractOf(left), extractOf(right), {}, 0, keep, condition};
    for (const JoinKey& key : sides.keys) {
        joining.keys.push_back({left.inTable(key.left), right.inTable(key.right)});
    }
    if (sides.keys.empty()) {
        joining.keys.push_back({Expression::literal(true), Expression::literal(true)});
    }
    return made({joining}, columns, (sides.keys.empty() ? "pair every row of " : "join ") + description);
}

Runner::Rows Runner::rowsOf(const Join& join, const Symbols& wanted, const Conditions& conditions) {
    const bool keepsLeft = join.keep == Keep::Left || join.keep == Keep::Outer;
    const bool keepsRight = join.keep == Keep::Right || join.keep == Keep::Outer;
    Conditions ofLeft;
    Conditions ofRight;
    Conditions on;
    Conditions after;
    // ON cannot drop a row of a side that is kept, and WHERE must see the nulls of a side that is filled up.
    for (const Expression& part : conjuncts(join.condition)) {
        (!keepsLeft && join.left->provides(part)     ? ofLeft
         : !keepsRight && join.right->provides(part) ? ofRight
                                                     : on)
            .push_back(part);
    }
    for (const Expression& part : conditions) {
        (!keepsRight && join.left->provides(part)   ? ofLeft
         : !keepsLeft && join.right->provides(part) ? ofRight
         : join.keep == Keep::Inner                 ? on
                                                    : after)
            .push_back(part);
    }

    const Symbols kept = alsoFor(wanted, after);
    const Symbols needed = alsoFor(kept, on);
    const Rows left = uncutRowsOf(*join.left, among(needed, join.left->symbols), ofLeft);
    const Rows right = uncutRowsOf(*join.right, among(needed, join.right->symbols), ofRight);
    return restricted(paired(left, right, on, join.keep, kept), wanted, after);
}

/// The flag is a guest of the input's table, so no row of it is copied.
Runner::Rows Runner::rowsOf(const Flag& flag, const Symbols& wanted, const Conditions& conditions) {
    Conditions before;
    Conditions after;
    for (const Expression& part : conditions) {
        (part.mentions(flag.symbol) ? after : before).push_back(part);
    }
    Conditions ofInner;
    Conditions ofInput;
    Conditions on;
    for (const Expression& part : conjuncts(flag.condition)) {
        (flag.inner->provides(part) ? ofInner : flag.input->provides(part) ? ofInput : on).push_back(part);
    }

    const Symbols needed = among(alsoFor(alsoFor(alsoFor(wanted, after), ofInput), on), flag.input->symbols);
    Rows rows = uncut(rowsOf(*flag.input, needed, before), needed);
    const Symbols ofPartners = among(symbolsIn(on), flag.inner->symbols);
    Rows inner = uncutRowsOf(*flag.inner, ofPartners, ofInner);

    // Partners that repeat would multiply the pairs for nothing.
    if (const Sides sides(rows, inner, on); on.empty()) {
        inner.limit = 1;
        inner = uncut(std::move(inner), {});
    } else if (sides.others.empty()) {
        std::vector<Definition> keys;
        on.clear();
        for (const JoinKey& key : sides.keys) {
            keys.push_back({newSymbol(), key.right});
            on.push_back(Expression::call("=", {key.left, Expression::named(keys.back().name)}));
        }
        inner = grouped(inner, keys, {});
    }

    Rows asking = restricted(rows, {}, ofInput);
    asking.order.clear();
    const Rows pairs = paired(asking, inner, on, Keep::Inner, {});
    const Guest guest{flag.symbol, pairs.table, Party::Result, Party::Left, pairs.table, Expression::literal(true)};
    const Rows flagged = made(
        {Hosting{rows.table, {guest}}}, {},
        fmt::format("flag the rows of {} that are in {}, as {}", rows.label, pairs.label, quotedName(flag.symbol)));
    rows.table = flagged.table;
    rows.label = flagged.label;
    rows.values[flag.symbol] = Expression::named(flag.symbol);
    return restricted(std::move(rows), wanted, after);
}

} // namespace milliard::adql
