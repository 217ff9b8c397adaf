#include "core/remote/federation/member.h"

#include "core/base/text.h"
#include "core/document/column_roles.h"
#include "core/document/sky_columns.h"
#include "core/formats/other_frames.h"
#include "core/query/syntax/printer.h"
#include "core/query/syntax/tokens.h"

#include <algorithm>

namespace milliard::remote {
namespace {

using adql::Term;

/// The first numeric column whose UCD starts so.
const ColumnInfo* columnWithUcd(const TableInfo& table, std::string_view start) {
    const auto found = std::ranges::find_if(table.columns, [&](const ColumnInfo& column) {
        return column.isNumeric() && (lowered(column.ucd) + ";").starts_with(start);
    });
    return found == table.columns.end() ? nullptr : &*found;
}

/// Reads a table's argument of XMATCH. A `unit` is in arcsec, and is also what a value without one counts in.
class MentionReader {
public:
    MentionReader(Member& member, const Term& mention) : m_member(member), m_mention(mention) {}

    std::vector<std::string> read() {
        readPosition();
        readError();
        return m_warnings;
    }

private:
    Measure measureOf(const ColumnInfo& column, double unit) const {
        if (!column.isNumeric()) {
            throw ExpressionError(fmt::format("{} holds no numbers, so it cannot be an angle; sexagesimal text has its "
                                              "degrees in a column such as {}_deg",
                                              column.name, column.name),
                                  m_mention.position);
        }
        return {m_member.columnText(column.name), arcsecInAngle(column.unit).value_or(unit) / unit};
    }

    Measure measureOf(const Term& term, double unit) {
        if (!canBeSent(term) || term.sort == adql::Sort::Text || term.sort == adql::Sort::Geometry) {
            throw ExpressionError("a position or an error is a number that follows from its table's columns",
                                  term.position);
        }
        const std::string text = m_member.termText(term);
        if (term.kind == Term::Kind::Column) {
            return measureOf(*m_member.columnAt(term.path), unit);
        }
        forEachPart(term, [&](const Term& part) {
            const ColumnInfo* column = part.kind == Term::Kind::Column ? m_member.columnAt(part.path) : nullptr;
            if (column != nullptr && arcsecInAngle(column->unit).value_or(unit) != unit) {
                m_warnings.push_back(
                    fmt::format("{} is in {}, and an expression of it counts in {}; by itself it would be converted",
                                column->name, column->unit, unit == 1 ? "arcsec" : "degrees"));
            }
            if (part.kind == Term::Kind::Chain && part.name.starts_with('/') && isWhole(part.arguments[0]) &&
                isWhole(part.arguments[1])) {
                throw ExpressionError(
                    "whole numbers divide without a fraction; write the divisor with a point, as in 1000.0",
                    part.position);
            }
        });
        return {"(" + text + ")"};
    }

    bool isWhole(const Term& term) const {
        return term.kind == Term::Kind::Column
                   ? isInteger(m_member.columnAt(term.path)->type)
                   : term.kind == Term::Kind::Literal && std::holds_alternative<std::int64_t>(term.value);
    }

    void readPosition() {
        const ColumnInfo* longitude = findColumn(m_member.known, Role::RightAscension);
        const ColumnInfo* latitude = findColumn(m_member.known, Role::Declination);
        const bool isEquatorial = longitude != nullptr && latitude != nullptr;
        if (!isEquatorial) {
            longitude = findColumn(m_member.known, Role::GalacticLongitude);
            latitude = findColumn(m_member.known, Role::GalacticLatitude);
        }
        const ColumnInfo* usedLongitude = longitude;
        if (m_mention.arguments.size() >= 2) {
            const Term& given = m_mention.arguments[0];
            m_member.longitude = measureOf(given, 3600);
            m_member.latitude = measureOf(m_mention.arguments[1], 3600);
            usedLongitude = given.kind == Term::Kind::Column ? m_member.columnAt(given.path) : nullptr;
        } else if (longitude != nullptr && latitude != nullptr) {
            m_member.longitude = measureOf(*longitude, 3600);
            m_member.latitude = measureOf(*latitude, 3600);
        } else {
            throw ExpressionError(
                fmt::format("{} has no columns that look like a position; name them, as in {}(ra, dec)", m_member.label,
                            m_member.alias.text),
                m_mention.position);
        }
        m_member.hasUsualPosition = longitude != nullptr && latitude != nullptr && usedLongitude == longitude &&
                                    m_member.latitude.text == m_member.columnText(latitude->name);
        // A site may send as a float what it keeps as a double, and may measure angles by their cosines.
        const bool isPrecise =
            m_member.hasUsualPosition && longitude->type == DataType::Float64 && latitude->type == DataType::Float64;
        m_member.slack = isPrecise ? 1e-5 : 1e-4;

        if (usedLongitude != nullptr) {
            turnToIcrs(frameOf(Scope(m_member.known), Expression::named(usedLongitude->name)));
            if (const std::string frame = otherFrameOf(*usedLongitude); !frame.empty()) {
                m_warnings.push_back(fmt::format("{} looks like a position in {}, and is taken to be in ICRS",
                                                 usedLongitude->name, frame));
            }
        }
    }

    /// In plain trigonometry, which every site knows, though none has an index for it.
    void turnToIcrs(SkyFrame frame) {
        if (frame == SkyFrame::Equatorial) {
            return;
        }
        const auto along = [&](const Vector3& axis) {
            return fmt::format("(COS(RADIANS({1})) * (({2}) * COS(RADIANS({0})) + ({3}) * SIN(RADIANS({0}))) + ({4}) * "
                               "SIN(RADIANS({1})))",
                               m_member.longitude.scaled(), m_member.latitude.scaled(), adql::realText(axis.x),
                               adql::realText(axis.y), adql::realText(axis.z));
        };
        const Rotation turn = Rotation::between(frame, SkyFrame::Equatorial);
        const std::string x = along(turn.x);
        const std::string y = along(turn.y);
        const std::string z = along(turn.z);
        m_member.longitude = {fmt::format("DEGREES(ATAN2({}, {}))", y, x)};
        m_member.latitude = {fmt::format("DEGREES(ATAN2({}, SQRT(POWER({}, 2) + POWER({}, 2))))", z, x, y)};
    }

    void readError() {
        Measure& error = m_member.error;
        if (m_mention.arguments.size() % 2 == 1) {
            const Term& given = m_mention.arguments.back();
            error = given.kind == Term::Kind::Literal ? Measure{"", toDouble(given.value)} : measureOf(given, 1);
            if (!(error.scale > 0)) {
                throw ExpressionError("an error is a number of arcsec above 0", given.position);
            }
            return;
        }
        const ColumnInfo* eastward = columnWithUcd(m_member.known, "stat.error;pos.eq.ra;");
        const ColumnInfo* northward = columnWithUcd(m_member.known, "stat.error;pos.eq.dec;");
        const ColumnInfo* radial = columnWithUcd(m_member.known, "stat.error;pos.eq;");
        radial = radial != nullptr ? radial : columnWithUcd(m_member.known, "stat.error;pos;");
        if (radial != nullptr) {
            error = measureOf(*radial, 1);
        } else if (eastward != nullptr && northward != nullptr && eastward->unit == northward->unit) {
            error = measureOf(*eastward, 1);
            error.text = fmt::format("SQRT((POWER({}, 2) + POWER({}, 2)) / 2.0)", error.text,
                                     m_member.columnText(northward->name));
        } else {
            m_warnings.push_back(fmt::format("no column of {0} is marked as the error of its positions, so that is "
                                             "taken to be 1 arcsec; give another as {1}(column) or {1}(0.3)",
                                             m_member.label, m_member.alias.text));
        }
    }

    Member& m_member;
    const Term& m_mention;
    std::vector<std::string> m_warnings;
};

} // namespace

std::string Measure::scaled() const {
    return text.empty() ? adql::realText(scale)
           : scale == 1 ? text
                        : fmt::format("({} * {})", text, adql::realText(scale));
}

const ColumnInfo* Member::columnAt(const adql::Path& path) const {
    if (path.size() > 1 && !path.end()[-2].fits(alias.text)) {
        return nullptr;
    }
    auto found = std::ranges::find(known.columns, path.back().text, &ColumnInfo::name);
    if (found == known.columns.end()) {
        found =
            std::ranges::find_if(known.columns, [&](const ColumnInfo& each) { return path.back().fits(each.name); });
    }
    return found == known.columns.end() ? nullptr : &*found;
}

std::string Member::columnText(const std::string& name) const {
    // Quotes would make case count, and what a site calls a column in its reply may differ in that.
    const auto namesakes = std::ranges::count_if(
        known.columns, [&](const ColumnInfo& column) { return equalIgnoringCase(column.name, name); });
    return "t." + (namesakes > 1 ? adql::quotedText(name, '"') : adql::delimited(name));
}

std::string Member::termText(const Term& term) const {
    return adql::textOf(term, [this](const Term& named) {
        const ColumnInfo* column = columnAt(named.path);
        if (column == nullptr) {
            throw ExpressionError(
                fmt::format("{} has no column {}{}", label, textOf(named.path),
                            adql::suggestion(named.path.back().text, sample.scope().names(), adql::delimited)),
                named.position);
        }
        return columnText(column->name);
    });
}

std::vector<std::string> Member::measureAs(const Term& mention) {
    return MentionReader(*this, mention).read();
}

void forEachPart(const Term& term, const std::function<void(const Term&)>& visit) {
    visit(term);
    for (const Term& argument : term.arguments) {
        forEachPart(argument, visit);
    }
}

bool canBeSent(const Term& term) {
    return !term.subquery && term.kind != Term::Kind::Aggregate && term.name != "RAND" && term.name != "XMATCH" &&
           std::ranges::all_of(term.arguments, canBeSent);
}

} // namespace milliard::remote
