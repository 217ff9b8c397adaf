#pragma once

#include "core/formats/fits/forms.h"
#include "core/formats/survey.h"

namespace milliard::fits {

/// Chooses how one column is stored in a binary table's rows, and stores it.
class FieldEncoder {
public:
    /// With `colfitsRows`, one cell holds that many rows.
    FieldEncoder(const ColumnInfo& column, const ColumnSurvey& survey, std::optional<std::int64_t> colfitsRows);

    /// The values of TFORM, TDIM, TZERO and TNULL. The last three may be absent.
    std::string form() const;
    std::string dimensions() const;
    std::optional<double> zero() const;
    std::optional<std::int64_t> nullMarker() const { return m_nullMarker; }

    std::size_t bytes() const { return m_valuesPerRow * m_valueBytes; }

    /// Stores the given rows of `chunk`, the first at `to` and each next one `stride` bytes further.
    void encode(const Chunk& chunk, RowRange rows, char* to, std::size_t stride) const;

private:
    void chooseNumberForm(const ColumnInfo& column, const ColumnSurvey& survey);

    template <class T, class Store>
    void forEachValue(const Chunk& chunk, RowRange rows, char* to, std::size_t stride, Store store) const;

    std::vector<std::int64_t> m_shape;
    std::size_t m_valuesPerRow;
    std::optional<std::int64_t> m_colfitsRows;
    std::size_t m_valueBytes = 1;
    char m_letter = 'L';
    double m_zero = 0;
    std::optional<std::int64_t> m_nullMarker;
};

} // namespace milliard::fits
