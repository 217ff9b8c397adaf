#pragma once

#include <cstddef>
#include <cstdint>

/// Input beyond these is refused at once. docs/limits.md lists them for users.
namespace milliard::limits {

inline constexpr std::int64_t rows = std::int64_t{1} << 40;
inline constexpr std::size_t columns = 20'000;
inline constexpr std::size_t cellBytes = std::size_t{16} << 20;
/// Of the cells of one variable-length column that are read at once, each padded to the longest.
inline constexpr std::size_t paddedBytes = std::size_t{1} << 30;
/// Of a FITS header, an HDF5 attribute, and the comments above a text table.
inline constexpr std::size_t headerBytes = std::size_t{64} << 20;
inline constexpr int xmlDepth = 200;
inline constexpr std::size_t filesInTable = 50'000;

inline constexpr std::size_t expressionBytes = std::size_t{16} << 20;
inline constexpr int expressionDepth = 1'000;
/// Counted after virtual columns and named selections are written out.
inline constexpr std::size_t expressionNodes = 200'000;
inline constexpr std::size_t polygonVertices = 100'000;

inline constexpr std::size_t queryBytes = std::size_t{4} << 20;
/// Of brackets.
inline constexpr std::size_t queryDepth = 200;
/// Each mention counts, also after WITH is written out.
inline constexpr std::size_t queryTables = 500;
/// Of a lasso that is copied as ADQL.
inline constexpr std::size_t copiedVertices = 2'000;

/// Of a reply that is no table or file, such as an archive's list of its tables.
inline constexpr std::size_t replyBytes = std::size_t{256} << 20;
inline constexpr int redirects = 10;
/// Tables in one XMATCH, and the tuples that may survive a step of it.
inline constexpr std::size_t matchedTables = 16;
inline constexpr std::size_t matchedTuples = 20'000'000;

inline constexpr std::size_t gridAxes = 16;
inline constexpr std::int64_t gridCells = std::int64_t{1} << 26;
/// For all threads together, each of which has its own cells.
inline constexpr std::size_t gridBytes = std::size_t{8} << 30;
inline constexpr std::size_t categories = 1'000;

inline constexpr std::size_t groupings = 64;
/// Different expressions, in all the group-bys of one pass.
inline constexpr std::size_t groupingKeys = 32;
inline constexpr std::size_t groupingStatistics = 64;
/// Of one of those group-bys, in one window.
inline constexpr std::size_t groups = 50'000'000;
/// Of one thread's small hash tables.
inline constexpr std::size_t aggregateBytes = std::size_t{1} << 30;
/// Of one row of a stream, which may have line breaks in quotes.
inline constexpr std::size_t streamRowBytes = std::size_t{64} << 20;
inline constexpr std::int64_t streamRowLines = 100;

inline constexpr std::size_t quantiles = 1'000;
inline constexpr int fitDegree = 9;
/// Of a script or a workspace file.
inline constexpr std::size_t scriptBytes = std::size_t{256} << 20;
inline constexpr std::int64_t copiedCells = 2'000'000;

inline constexpr int figureSide = 8'192;
inline constexpr std::int64_t imagePixels = std::int64_t{1} << 28;
inline constexpr std::size_t layers = 32;
inline constexpr std::int64_t markerRows = 100'000;
inline constexpr std::int64_t lineRows = 1'000'000;
inline constexpr std::size_t colourCategories = 32;
inline constexpr std::size_t cornerColumns = 10;
/// Of one chart of a dashboard.
inline constexpr std::size_t bars = 50'000;
inline constexpr int panels = 36;
inline constexpr int mapOrder = 11;
inline constexpr int threads = 1'024;

} // namespace milliard::limits
