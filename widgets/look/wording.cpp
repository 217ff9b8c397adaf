#include "widgets/look/wording.h"

#include "core/base/text.h"

#include <QRegularExpression>
#include <QTextDocument>

#include <cmath>

#include <QLocale>

namespace milliard {
namespace {

QString superscript(int number) {
    QString text;
    for (const QChar character : QString::number(number)) {
        text += character == '-' ? u'⁻' : QStringView(u"⁰¹²³⁴⁵⁶⁷⁸⁹")[character.digitValue()];
    }
    return text;
}

} // namespace
namespace {

QString withTrueMinus(QString number) {
    return number.replace('-', u'−');
}

} // namespace

QString countText(std::int64_t count) {
    return qt(withCommas(count));
}

QString rowsText(std::int64_t count) {
    return countText(count) + (count == 1 ? " row" : " rows");
}

QString shareText(double share) {
    return (share >= 0.01 ? QString::number(static_cast<int>(100 * share)) : QString::number(100 * share, 'g', 1)) +
           "%";
}

QString bytesText(std::uint64_t bytes) {
    return QLocale::c().formattedDataSize(static_cast<qint64>(bytes), 1, QLocale::DataSizeSIFormat);
}

QString numberText(double value, int significantDigits) {
    return withTrueMinus(
        QString::number(value, 'g', significantDigits).replace("e+0", "e").replace("e+", "e").replace("e-0", "e-"));
}

QString resolvedText(double value, double resolution) {
    const auto lastDigit = static_cast<int>(std::floor(std::log10(std::clamp(resolution, 1e-300, 1e300)) + 1e-6));
    const double magnitude = std::max(std::abs(value), resolution);
    if (magnitude > 1e15 || magnitude < 1e-6) {
        return numberText(value,
                          std::clamp(static_cast<int>(std::log10(std::min(magnitude / resolution, 1e16))) + 2, 1, 17));
    }
    const bool roundsToZero = std::abs(value) < std::pow(10.0, std::min(lastDigit, 0)) / 2;
    return withTrueMinus(QString::number(roundsToZero ? 0.0 : value, 'f', std::max(-lastDigit, 0)));
}

QString powerOfTenText(int exponent) {
    return "10" + superscript(exponent);
}

QString unitText(std::string_view unit) {
    // A bare digit is a power only after a small letter, which spares J2000, DR3 and 1e-3.
    static const QRegularExpression power(R"((?:\*\*|\^|(?<=[a-z])(?<!\de))([-+]?\d)(?![\w(]|\.\d))");
    static const QRegularExpression product(R"((?<=[^\d.])\.(?=[A-Za-z]))");
    QString text = qt(unit);
    for (QRegularExpressionMatch found; (found = power.match(text)).hasMatch();) {
        text.replace(found.capturedStart(), found.capturedLength(), superscript(found.captured(1).toInt()));
    }
    return text.replace(product, " ");
}

QString titleOf(const ColumnInfo& column) {
    return qt(column.name) + (column.unit.empty() ? "" : " [" + unitText(column.unit) + "]");
}

QString sentence(std::string_view message) {
    QString text = qt(message);
    // A message that starts with a name, such as a file's, must keep that name's case.
    const QString firstWord = text.section(' ', 0, 0);
    const bool startsWithProse =
        QStringList{"a",      "an",     "the",  "there", "that",        "nothing", "cannot", "expected", "write",
                    "column", "commas", "line", "lines", "more",        "rows",    "only",   "several",  "comments",
                    "at",     "left",   "this", "no",    "comparisons", "give",    "say",    "row"}
            .contains(firstWord);
    return startsWithProse ? text.replace(0, 1, text[0].toUpper()) : text;
}

bool hasAllWords(const QString& text, const QString& sought) {
    return std::ranges::all_of(sought.split(' '),
                               [&](const QString& word) { return text.contains(word, Qt::CaseInsensitive); });
}

QString plainToolTip(const QString& text) {
    return text.isEmpty() ? text : Qt::convertFromPlainText(text, Qt::WhiteSpaceNormal);
}

} // namespace milliard
