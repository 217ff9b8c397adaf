#pragma once

#include "core/table/schema.h"

// That a right ascension or a declination is not in ICRS is noted at the end of its description, which every format
// but plain text stores. So the note stays with the column through joins and exports.
namespace milliard {

/// The one such frame that can be converted.
inline constexpr std::string_view fk4Of1950 = "FK4 B1950";

/// Such as "FK5 J1975", for a system and an equinox as VOTable or FITS spell them; either may be empty. Empty for ICRS,
/// for FK5 of 2000, which is within 0.04 arcsec of it, and for what is not equatorial.
std::string otherFrameNamed(std::string_view system, std::string_view equinox);

/// For a frame that is declared for this very column.
void noteOwnFrame(ColumnInfo& column, const std::string& frame);
/// For one that is declared for a whole table: it holds for the positions whose names tell of no frame.
void noteTableFrame(ColumnInfo& column, const std::string& frame);

/// By its note, or by a name such as RAB1950; else empty.
std::string otherFrameOf(const ColumnInfo& column);

std::vector<std::string> otherFrameWarnings(const TableInfo& table);

} // namespace milliard
