#include "core/insight/ranking/wording.h"

#include "core/base/text.h"
#include "core/base/text_table.h"
#include "core/insight/ranking/overlay.h"

namespace milliard::ranking {
namespace {

std::string countedRows(std::int64_t rows) {
    return withCommas(rows) + (rows == 1 ? " row" : " rows");
}

std::string medianText(const SpecialColumn& column, const Spread& spread) {
    const auto [median, bin] = quantileOf(column, spread, 0.5);
    const std::string side = std::isinf(bin.low) ? "< " : std::isinf(bin.high) ? "> " : "";
    if (column.subject.type == DataType::Time) {
        return side + timeText(std::llround(std::clamp(median, -9e18, 9e18)), column.subject.timeUnit);
    }
    if (isInteger(column.subject.type) && std::abs(median) < 1e9) {
        return side + std::to_string(std::llround(median));
    }
    // The last digit is the first that a bin's width leaves in doubt.
    const double step = std::pow(10, std::floor(std::log10(side.empty() ? bin.size() : std::abs(median) / 10)));
    return side + fmt::format("{:.9g}", step > 0 ? std::round(median / step) * step + 0.0 : median);
}

std::string valueText(const SpecialColumn& column, const Spread& spread) {
    const auto shareText = [&](std::int64_t count) {
        return scoreText(static_cast<double>(count) / static_cast<double>(spread.values()));
    };
    if (column.binning == SpecialColumn::Binning::Presence) {
        return "text";
    }
    if (column.binning == SpecialColumn::Binning::Texts) {
        const auto commonest = std::ranges::max_element(spread.counts);
        return shareText(*commonest) + " " + shortened(column.texts[commonest - spread.counts.begin()]);
    }
    if (column.subject.type == DataType::Bool) {
        return shareText(column.edges.back() > 1 ? spread.counts.back() : 0) + " true";
    }
    return medianText(column, spread);
}

void addPlaneRows(TextTable& rows, std::span<const RankedPlane> planes, std::size_t most, std::string_view remark) {
    for (const RankedPlane& plane : planes.first(std::min(most, planes.size()))) {
        rows.push_back({plane.x.name, plane.y.name, fmt::format("{:.3f}", plane.bits),
                        fmt::format("{:.3f}", plane.correlation), withCommas(plane.rows), std::string(remark)});
    }
}

} // namespace

std::string summaryOf(const Special& special) {
    if (special.selectedRows == 0) {
        return "The selection holds no row.";
    }
    if (special.restRows == 0) {
        return "The selection holds every row, so there is no rest to compare it with.";
    }
    const bool isAnySpecial = std::ranges::any_of(special.columns, [](const SpecialColumn& column) {
        return column.standing == SpecialColumn::Standing::Ordinary && column.score > 0;
    });
    constexpr std::int64_t tooFew = 5;
    return fmt::format("{}{} against the other {}.{}", special.isExact ? "" : "An estimate: about ",
                       countedRows(special.selectedRows), withCommas(special.restRows),
                       isAnySpecial ? ""
                       : std::min(special.selectedRows, special.restRows) < tooFew
                           ? " That is too few to tell."
                           : " No other column differs by more than chance.");
}

std::string summaryOf(const RankedPlanes& planes) {
    if (planes.rows < 3) {
        return fmt::format("There {} {}, too few for a plane.", planes.rows == 1 ? "is" : "are",
                           countedRows(planes.rows));
    }
    if (planes.columns < 2) {
        return "There are no two columns of numbers that take more than two values.";
    }
    const auto pairs = static_cast<std::int64_t>(planes.columns * (planes.columns - 1) / 2);
    return fmt::format(
        "{} {} of {} columns, on {} {}.{}", withCommas(pairs), pairs == 1 ? "pair" : "pairs",
        withCommas(static_cast<std::int64_t>(planes.columns)),
        planes.sampledRows < planes.rows ? "a sample of " + withCommas(planes.sampledRows) + " of" : "all",
        countedRows(planes.rows), planes.planes.empty() ? " No plane has more structure than chance." : "");
}

std::string scoreText(double score) {
    return score == 0 ? "0%" : score < 0.001 ? "< 0.1%" : fmt::format("{:.{}f}%", 100 * score, score < 0.0995 ? 1 : 0);
}

std::string typicalOf(const SpecialColumn& column, const Spread& spread) {
    constexpr double leastDifference = 0.05;
    if (spread.values() == 0) {
        return "null";
    }
    const bool differsInNulls = std::abs(column.selected.nullShare() - column.rest.nullShare()) >= leastDifference;
    return valueText(column, spread) + (differsInNulls ? fmt::format(" ({} null)", scoreText(spread.nullShare())) : "");
}

std::string_view remarkOn(const SpecialColumn& column) {
    constexpr std::array<std::string_view, 3> remarks{"", "an identifier", "defines the selection"};
    return remarks[static_cast<std::size_t>(column.standing)];
}

std::string reportOn(const Special& special, std::size_t most) {
    TextTable columns{{"column", "score", "selected", "rest", ""}};
    std::array<std::size_t, 3> listed{};
    for (const SpecialColumn& column : special.columns) {
        if (listed[static_cast<std::size_t>(column.standing)]++ < most) {
            columns.push_back({column.subject.name, scoreText(column.score), typicalOf(column, column.selected),
                               typicalOf(column, column.rest), std::string(remarkOn(column))});
        }
    }
    TextTable pairs{{"x", "y", "score", "gain"}};
    for (const SpecialPair& pair : std::span(special.pairs).first(std::min(most, special.pairs.size()))) {
        pairs.push_back({pair.x.name, pair.y.name, scoreText(pair.score), scoreText(pair.gain)});
    }
    return summaryOf(special) + "\n" + (columns.size() > 1 ? alignedText(columns, "<>>><") : "") +
           (pairs.size() > 1 ? "\n" + alignedText(pairs, "<<>>") : "");
}

std::string reportOn(const RankedPlanes& planes, std::size_t most) {
    TextTable rows{{"x", "y", "bits", "correlation", "rows", ""}};
    addPlaneRows(rows, planes.planes, most, "");
    addPlaneRows(rows, planes.copies, most, "near copies");
    return summaryOf(planes) + "\n" + (rows.size() > 1 ? alignedText(rows, "<<>>><") : "");
}

} // namespace milliard::ranking
