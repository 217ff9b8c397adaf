#include "core/document/cell_format.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/document/column_roles.h"
#include "core/document/sky_columns.h"
#include "core/engine/cell_text.h"
#include "core/sky/sexagesimal.h"
#include "core/sky/sphere.h"

#include <QRegularExpression>
#include <QStringList>

#include <fmt/format.h>

namespace milliard {
namespace {

using Style = ColumnLook::Style;

double degreesPerUnit(const ColumnInfo& column, const ColumnLook& look) {
    return look.isInRadians ? 1 / degree : arcsecIn(column.unit).value_or(3600) / 3600;
}

std::string styledText(const Value& value, const ColumnInfo& column, const ColumnLook& look) {
    const double number = toDouble(value);
    const double degrees = number * degreesPerUnit(column, look);
    const bool isWhole = isInteger(column.type) && look.style == Style::Fixed;
    if (look.style == Style::Plain || !column.isNumeric() || !std::isfinite(number) || isWhole ||
        (look.isAngle() && std::abs(degrees) >= 1e5)) {
        return std::holds_alternative<double>(value) ? fmt::format("{:.10g}", number) : exactText(value, column);
    }
    if (look.isAngle()) {
        return (look.style == Style::Hours ? hoursText : degreesText)(degrees, look.digits);
    }
    return look.style == Style::Fixed ? fmt::format("{:.{}f}", number, look.digits)
                                      : fmt::format("{:.{}e}", number, look.digits);
}

/// The decimals that show two digits of an error, or one if the second is 0.
int decimalsFor(double error) {
    const int decimals = 1 - static_cast<int>(std::floor(std::log10(error)));
    return std::max(decimals - (std::llround(error * std::pow(10.0, decimals)) % 10 == 0 ? 1 : 0), 0);
}

} // namespace

std::string shownText(const Measurement& cell, const ColumnInfo& column, const ColumnLook& look) {
    if (cell.value == Value()) {
        return "null";
    }
    const bool sharesDigits = cell.errorUnit.empty() && !look.isAngle() && !std::isnan(cell.error) &&
                              (look.style != Style::Plain || (cell.error > 1e-9 && cell.error < 1e9));
    const ColumnLook both =
        sharesDigits && look.style == Style::Plain ? ColumnLook{Style::Fixed, decimalsFor(cell.error)} : look;
    if (cell.isUpperLimit || std::isnan(cell.error)) {
        return (cell.isUpperLimit ? "< " : "") + styledText(cell.value, column, both);
    }
    if (!sharesDigits) {
        return fmt::format("{} ± {:.2g}{}{}", styledText(cell.value, column, look), cell.error,
                           cell.errorUnit.empty() ? "" : " ", cell.errorUnit);
    }
    return styledText(cell.value, column, both) + " ± " + styledText(cell.error, {}, both);
}

std::string exactText(const Chunk& chunk, std::size_t row, const ColumnInfo& column, std::size_t mostElements) {
    const std::size_t count = column.valuesPerRow();
    std::string text;
    for (std::size_t index = 0; index < std::min(count, mostElements); ++index) {
        text += (index > 0 ? ", " : "") + exactText(valueAt(chunk, row * count + index), column);
    }
    return column.isArray() ? "[" + text + (count > mostElements ? ", …]" : "]") : text;
}

std::string withAngleRead(const std::string& typed, const ColumnInfo& column, const ColumnLook& look) {
    const bool holdsAngles =
        isFloat(column.type) && (look.isAngle() || arcsecIn(column.unit) || coordinateRole(column));
    const std::optional<double> angle =
        holdsAngles && !numberIn<double>(typed) ? parseSexagesimal(typed) : std::nullopt;
    if (!angle) {
        return typed;
    }
    const bool saysDegrees = typed.find('d') != std::string::npos || typed.find("°") != std::string::npos;
    const bool isUsuallyHours =
        look.isAngle() ? look.style == Style::Hours : coordinateRole(column) == Role::RightAscension;
    const bool isHours = typed.find('h') != std::string::npos || (isUsuallyHours && !saysDegrees);
    return toText(*angle * (isHours ? 15 : 1) / degreesPerUnit(column, look));
}

Expression isAmongPasted(std::string_view list, const ColumnInfo& column) {
    // Names hold blanks, and so may times.
    const QRegularExpression gap(column.isNumeric() ? R"([\s,;\[\]()]+)" : R"([\r\n\t,;]+)",
                                 QRegularExpression::UseUnicodePropertiesOption);
    const QRegularExpression quoted(R"(^(["'])(.*)\1$)");
    std::vector<Expression> arguments{Expression::named(column.name)};
    for (const QString& piece : QString::fromStdString(std::string(list)).remove(QChar::ByteOrderMark).split(gap)) {
        const std::string text = piece.trimmed().replace(quoted, "\\2").toStdString();
        const bool isHeading = arguments.size() == 1 && equalIgnoringCase(text, column.name);
        if (!text.empty() && !isHeading) {
            arguments.push_back(Expression::literal(parseCell(text, column)));
        }
        if (arguments.size() > limits::expressionNodes / 2) {
            fail("a list can have {} values; for more, open it as a table and join that",
                 withCommas(limits::expressionNodes / 2));
        }
    }
    if (arguments.size() == 1) {
        fail("the list is empty");
    }
    return Expression::call("in", std::move(arguments));
}

} // namespace milliard
