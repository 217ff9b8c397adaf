#pragma once

#include "core/formats/csv/row_stream.h"

#include <chrono>
#include <filesystem>

namespace milliard::csv {

/// The bytes of standard input or of a growing file, as they arrive.
class ByteFeed {
public:
    struct Arrival {
        /// They last until the next read.
        std::string_view bytes;
        RowStream::Supply supply = RowStream::Supply::Flowing;
    };

    /// Standard input.
    ByteFeed();
    /// From the file's start. Its end is only a pause, unless it is a pipe. Throws Error.
    explicit ByteFeed(const std::filesystem::path& followed);
    ~ByteFeed();
    ByteFeed(const ByteFeed&) = delete;
    ByteFeed& operator=(const ByteFeed&) = delete;

    const std::string& name() const { return m_name; }

    /// A pause is when nothing has come for `patience`. Throws Error, also once a followed file has been cut short,
    /// written anew, replaced or removed.
    Arrival read(std::chrono::milliseconds patience);

private:
    std::string_view readSome();
    void checkUnchanged() const;
    void checkInPlace() const;
    [[noreturn]] void failToRead() const;

    std::string m_name;
    int m_descriptor;
    /// Empty unless a file is followed.
    std::filesystem::path m_path;
    std::string m_buffer;
    std::int64_t m_offset = 0;
    /// The last that were read, which must still lie before the offset.
    std::string m_lastBytes;
};

} // namespace milliard::csv
