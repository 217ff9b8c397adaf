#include "core/formats/other_frames.h"

#include "core/base/text.h"

#include <QRegularExpression>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

namespace milliard {
namespace {

constexpr std::string_view frameMark = "[not ICRS: ";

bool isEquatorialPosition(const ColumnInfo& column) {
    static const QRegularExpression ucds("^pos[._]eq[._](ra|dec)");
    static const QRegularExpression names(R"(^_?(r\.?a|de|decl?|alpha|delta|right.ascension|declination))"
                                          R"(([_. ()]|[bj]?\d|icrs|deg|rad|hms|dms)*$)");
    return (column.ucd.empty() ? names : ucds)
        .match(QString::fromStdString(lowered(column.ucd.empty() ? column.name : column.ucd)))
        .hasMatch();
}

/// The first of `words` that its name holds; else empty.
std::string wordInName(const ColumnInfo& column, std::initializer_list<std::string_view> words) {
    const std::string name = lowered(column.name);
    const auto* found =
        std::ranges::find_if(words, [&](std::string_view word) { return name.find(word) != std::string::npos; });
    return found == words.end() ? "" : std::string(*found);
}

std::string oldYearInName(const ColumnInfo& column) {
    return wordInName(column, {"1950", "1900", "1875", "1855"});
}

} // namespace

std::string otherFrameNamed(std::string_view system, std::string_view equinox) {
    std::string name = uppered(trimmed(system));
    name.erase(0, name.starts_with("EQ_") ? 3 : 0);
    equinox = trimmed(equinox);
    equinox.remove_prefix(equinox.starts_with('B') || equinox.starts_with('J') ? 1 : 0);
    // Headers often say 0 for "none".
    const double year = numberIn<double>(equinox).value_or(0);
    const bool hasYear = year > 0;
    if (name.empty() && hasYear) {
        name = year < 1984 ? "FK4" : "FK5";
    }
    if (name == "FK4" || name == "FK4-NO-E") {
        return fmt::format("{} B{}", name, hasYear ? year : 1950);
    }
    if (name == "FK5" && hasYear && year != 2000) {
        return fmt::format("FK5 J{}", year);
    }
    return name == "GAPPT" || name == "GEO_APP" ? "apparent places" : "";
}

void noteOwnFrame(ColumnInfo& column, const std::string& frame) {
    if (!frame.empty() && column.description.find(frameMark) == std::string::npos &&
        (column.ucd.empty() || isEquatorialPosition(column))) {
        column.description += fmt::format("{}{}{}]", column.description.empty() ? "" : " ", frameMark, frame);
    }
}

void noteTableFrame(ColumnInfo& column, const std::string& frame) {
    if (!frame.empty() && isEquatorialPosition(column) && oldYearInName(column).empty() &&
        wordInName(column, {"2000", "icrs"}).empty()) {
        noteOwnFrame(column, frame);
    }
}

std::string otherFrameOf(const ColumnInfo& column) {
    if (const std::size_t mark = column.description.rfind(frameMark); mark != std::string::npos) {
        std::string_view rest = std::string_view(column.description).substr(mark + frameMark.size());
        return std::string(takeUntil(rest, ']'));
    }
    const std::string year = oldYearInName(column);
    return year.empty() || !isEquatorialPosition(column) ? "" : "FK4 B" + year;
}

std::vector<std::string> otherFrameWarnings(const TableInfo& table) {
    std::map<std::string, std::vector<std::string>> names;
    for (const ColumnInfo& column : table.columns) {
        if (const std::string frame = otherFrameOf(column); !frame.empty()) {
            names[frame].push_back(column.name);
        }
    }
    std::vector<std::string> warnings;
    warnings.reserve(names.size());
    for (const auto& [frame, columns] : names) {
        warnings.push_back(fmt::format(
            "the positions in {} are in {}, and not in ICRS; {}",
            shortened(fmt::format("{}", fmt::join(columns, ", "))), shortened(frame),
            frame == fk4Of1950
                ? "matches and the first sky view convert them, and in expressions ra_from_fk4 and dec_from_fk4 do"
                : "Milliard cannot convert them, so do that first if they are to meet other positions"));
    }
    return warnings;
}

} // namespace milliard
