#pragma once

#include "core/table/schema.h"
#include "core/table/value.h"

#include <QString>

namespace milliard {

inline QString qt(std::string_view text) {
    return QString::fromUtf8(text.data(), static_cast<qsizetype>(text.size()));
}

/// "1,234,567".
QString countText(std::int64_t count);
/// "1 row", "1,234 rows".
QString rowsText(std::int64_t count);

/// "12%", "0.1%".
QString shareText(double share);
/// "7.2 GB".
QString bytesText(std::uint64_t bytes);

/// With a true minus sign.
QString numberText(double value, int significantDigits);
/// With the digits that tell values `resolution` apart.
QString resolvedText(double value, double resolution);
/// "10⁻³".
QString powerOfTenText(int exponent);

/// "km²/s²".
QString unitText(std::string_view unit);
/// "pmra [mas/yr]".
QString titleOf(const ColumnInfo& column);

/// A message of the core's, with a capital at its start.
QString sentence(std::string_view message);

/// Qt takes a tooltip that looks like HTML for HTML, so a file's text must be escaped.
QString plainToolTip(const QString& text);

/// In any order and case.
bool hasAllWords(const QString& text, const QString& sought);

} // namespace milliard
