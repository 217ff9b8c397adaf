#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

struct z_stream_s; // NOLINT(readability-identifier-naming): the name is zlib's

namespace milliard {

inline constexpr std::string_view gzipMagic = "\x1f\x8b";
/// Deflate cannot shrink anything further than this, which bounds what a file can make us allocate.
inline constexpr std::size_t bestDeflateRatio = 1032;

/// Inflates gzip, of any number of members, or zlib's own format.
class Inflater {
public:
    /// Errors start with `context`.
    Inflater(std::string_view compressed, std::string context);
    ~Inflater();

    /// Fills `room` unless the data end first, and returns how much of it. Throws Error.
    std::size_t read(std::span<char> room);
    /// Throws Error unless the data fill `room` exactly.
    void readExactly(std::span<char> room);

    /// What has not been inflated yet.
    std::string_view rest() const { return m_rest; }

private:
    std::unique_ptr<z_stream_s> m_stream;
    std::string_view m_rest;
    std::string m_context;
    bool m_hasEnded = false;
};

/// Undoes the shuffle of HDF5 and of FITS's GZIP_2, which stores the first bytes of all values, then the second ones.
void unshuffle(std::string_view planes, std::size_t valueBytes, char* values);

} // namespace milliard
