#include "core/document/column_roles.h"

#include "core/base/text.h"
#include "core/formats/other_frames.h"

#include <algorithm>

namespace milliard {
namespace {

struct Clues {
    /// A UCD must start with one of these.
    std::vector<std::string_view> ucds;
    /// In lower case, the likeliest first.
    std::vector<std::string_view> names;
};

Clues cluesFor(Role role) {
    switch (role) {
    case Role::GalacticLongitude:
        return {{"pos.galactic.lon", "pos_gal_lon"}, {"l", "glon", "_glon", "gal_l", "lii"}};
    case Role::GalacticLatitude:
        return {{"pos.galactic.lat", "pos_gal_lat"}, {"b", "glat", "_glat", "gal_b", "bii"}};
    case Role::RightAscension:
        return {{"pos.eq.ra", "pos_eq_ra"},
                {"ra", "ra_icrs", "raicrs", "_ra.icrs", "_ra", "raj2000", "_raj2000", "radeg", "ra_deg", "alpha_j2000",
                 "ra_j2000", "ra2000", "r.a.", "right ascension"}};
    case Role::Declination:
        return {{"pos.eq.dec", "pos_eq_dec"},
                {"dec",      "de_icrs",  "deicrs", "dec_icrs", "_de.icrs",    "_de",       "dej2000",
                 "decj2000", "_dej2000", "dedeg",  "dec_deg",  "delta_j2000", "dec_j2000", "dec2000",
                 "de2000",   "decl",     "dec.",   "decl.",    "declination", "de"}};
    case Role::MotionInRightAscension:
        return {{"pos.pm;pos.eq.ra"}, {"pmra", "pm_ra", "pm_ra_cosdec"}};
    case Role::MotionInDeclination:
        return {{"pos.pm;pos.eq.dec"}, {"pmdec", "pmde", "pm_dec"}};
    case Role::PositionX:
        return {{"pos.cartesian.x"}, {"x", "x_image", "xpos"}};
    case Role::PositionY:
        return {{"pos.cartesian.y"}, {"y", "y_image", "ypos"}};
    case Role::Parallax:
        return {{"pos.parallax"}, {"parallax", "plx"}};
    case Role::Colour:
        return {{"phot.color"}, {"bp_rp", "bp-rp", "b-v", "b_v", "g-r", "g_r", "j-k"}};
    case Role::Magnitude:
        break;
    }
    return {{"phot.mag"}, {"phot_g_mean_mag", "g_mag", "gmag", "vmag", "v_mag", "rmag", "mag"}};
}

bool isNamedLikeMagnitude(const std::string& name) {
    return (name.ends_with("mag") || name.starts_with("mag_")) && !name.starts_with("e_") &&
           name.find("err") == std::string::npos;
}

/// Zero for no fit. Any UCD outweighs any name, which then tells the likelier of two with that UCD.
int fitness(const ColumnInfo& column, Role role, const Clues& clues) {
    const std::string ucd = lowered(column.ucd);
    std::string name = lowered(column.name);
    if (name.ends_with("_deg") && std::ranges::count(clues.names, name) == 0) {
        name.resize(name.rfind('_'));
    }
    const bool fitsUcd =
        std::ranges::any_of(clues.ucds, [&](std::string_view start) { return ucd.starts_with(start); });
    if (!column.isNumeric() || (!fitsUcd && !ucd.empty())) {
        return 0;
    }
    const auto nameRank = static_cast<int>(clues.names.end() - std::ranges::find(clues.names, name));
    const bool isMain = ucd.find("main") != std::string::npos;
    return (fitsUcd ? 1000 : 0) + (isMain ? 100 : 0) + 2 * nameRank +
           (role == Role::Magnitude && isNamedLikeMagnitude(name) ? 1 : 0);
}

} // namespace

const ColumnInfo* findColumn(const TableInfo& table, Role role) {
    const Clues clues = cluesFor(role);
    const auto best = std::ranges::max_element(table.columns, {},
                                               [&](const ColumnInfo& column) { return fitness(column, role, clues); });
    if (best == table.columns.end() || fitness(*best, role, clues) == 0) {
        return nullptr;
    }
    // Old catalogues keep their own position as the main one, and get one in ICRS beside it.
    if (!otherFrameOf(*best).empty()) {
        for (const ColumnInfo& column : table.columns) {
            if (playsRole(column, role) && playsRole({.name = column.name}, role) && otherFrameOf(column).empty()) {
                return &column;
            }
        }
    }
    return &*best;
}

bool playsRole(const ColumnInfo& column, Role role) {
    return fitness(column, role, cluesFor(role)) > 0;
}

std::optional<Role> coordinateRole(const ColumnInfo& column) {
    // A name such as RA_hms, RAB1950 or "Dec (J2000)" says no more than how it is written.
    std::string name = lowered(column.name);
    for (const std::string_view tail : {"(", " [", "hms", "dms", "sex", "str", "j2000", "b1950", "1950", "1900"}) {
        name = name.substr(0, name.find(tail));
    }
    name = name.substr(0, name.find_last_not_of(" _") + 1);
    for (const Role role : {Role::RightAscension, Role::Declination, Role::GalacticLongitude, Role::GalacticLatitude}) {
        if (playsRole({.name = column.name, .ucd = column.ucd}, role) ||
            playsRole({.name = name, .ucd = column.ucd}, role)) {
            return role;
        }
    }
    return std::nullopt;
}

bool isIdentifier(const ColumnInfo& column) {
    const std::string ucd = lowered(column.ucd);
    const std::string name = lowered(column.name);
    const auto endsWithAny = [&](std::initializer_list<std::string_view> ends) {
        return std::ranges::any_of(ends, [&](std::string_view end) { return name.ends_with(end); });
    };
    return ucd.starts_with("meta.id") || ucd.starts_with("meta.record") || name == "id" || name.starts_with("id_") ||
           endsWithAny({"_id", "objid", "recno"}) ||
           (isInteger(column.type) && endsWithAny({"id", "ids", "index", "name", "source", "seq", "row"}));
}

} // namespace milliard
