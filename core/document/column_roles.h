#pragma once

#include "core/table/schema.h"

namespace milliard {

/// What a column means to an astronomer.
enum class Role : std::uint8_t {
    GalacticLongitude,
    GalacticLatitude,
    RightAscension,
    Declination,
    MotionInRightAscension,
    MotionInDeclination,
    PositionX,
    PositionY,
    Parallax,
    Colour,
    Magnitude,
};

/// The numeric column that plays the role best, going by UCD and then by name; null if none does.
const ColumnInfo* findColumn(const TableInfo& table, Role role);

bool playsRole(const ColumnInfo& column, Role role);
/// Which of the four sky coordinates a column of any type is, going by its UCD or its name.
std::optional<Role> coordinateRole(const ColumnInfo& column);
bool isIdentifier(const ColumnInfo& column);

} // namespace milliard
