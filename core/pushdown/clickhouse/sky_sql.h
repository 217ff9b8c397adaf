#pragma once

#include "core/sky/sphere.h"

#include "core/geometry/point.h"
#include <string>

// Outlines and the sky in ClickHouse's SQL, by the same arithmetic as the local kernels. All operands are Float64s.
namespace milliard::clickhouse {

struct PointSql {
    std::string x;
    std::string y;
};

struct OutlineTest {
    /// False where a coordinate is NaN.
    std::string isInside;
    std::size_t vertices = 0;
};

OutlineTest inOutline(const PointSql& point, std::vector<Point> vertices);
/// Arbitrary for what is not on the sky.
OutlineTest inSkyOutline(const PointSql& position, std::span<const SkyPosition> vertices);

std::string isOnSkySql(const PointSql& position);
std::string atan2Sql(const std::string& y, const std::string& x);
/// In degrees. Arbitrary for what is not on the sky, like the others.
std::string separationSql(const PointSql& a, const PointSql& b);

/// The column and the row, as Int64s, of a position's finest HEALPix cell on the sheet.
PointSql sheetCellSql(const PointSql& position);
std::string nestedCellSql(int order, const PointSql& position);

} // namespace milliard::clickhouse
