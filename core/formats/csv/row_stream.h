#pragma once

#include "core/formats/read_options.h"
#include "core/table/table.h"

#include <memory>

namespace milliard::csv {

class StreamParser;

/// Turns text that arrives in pieces into typed rows, in flat memory. The layout and the types are found from the
/// first rows, as a file's are. Later, a column of integers may widen to float64 or uint64, and one without values may
/// take any type. Any other row that does not fit is malformed: it is left out and counted.
class RowStream {
public:
    /// What is known of the bytes that follow those appended.
    enum class Supply : std::uint8_t { Flowing, Paused, Ended };

    struct Malformed {
        std::int64_t rows = 0;
        /// The place and the cause.
        std::string first;
    };

    /// `name` is for messages.
    RowStream(std::string name, ReadOptions options);
    ~RowStream();

    /// These throw Error for text that is no table, or not in its encoding.
    void append(std::string_view bytes);
    /// Whether the columns are known. That takes a good sample of rows, or one row and a pause.
    bool begin(Supply supply);

    // The others are for after that.

    /// The columns in their present types, and the rows so far.
    const TableInfo& info() const;
    /// Of how the first rows were read.
    const std::vector<std::string>& warnings() const;
    const Malformed& malformed() const;

    /// No other column is parsed, so none makes a row malformed.
    void readOnly(std::span<const std::size_t> columns);
    /// Makes numbers of a column that is text only for a few words, whose rows are then malformed. It leaves
    /// any other as it is.
    void expectNumbers(std::size_t column);
    /// For a column that has had no value yet.
    void expectText(std::size_t column);

    /// The next whole rows, at most 8,192; null while there are none. A last line without its end waits until the
    /// supply has ended. The table has info()'s columns, and lasts until the next call of any function here.
    const Table* next(Supply supply);

private:
    std::string m_name;
    ReadOptions m_options;
    /// Empty for UTF-8.
    std::function<std::string(std::string_view)> m_toUtf8;
    bool m_knowsEncoding = false;
    std::string m_text;
    std::size_t m_parsedBytes = 0;
    /// After the last line's end. Searching a long row for that at each arrival would cost the square of its length.
    std::size_t m_openBytes = 0;
    std::unique_ptr<StreamParser> m_parser;
};

} // namespace milliard::csv
