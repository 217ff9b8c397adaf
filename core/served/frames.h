#pragma once

#include <functional>
#include <string>

// A reply is a series of frames, each a compressed message or a mere sign of life.
namespace milliard::served {

/// That of an empty message is a sign of life. Throws Error for one beyond the limit.
std::string framed(std::string_view message);

/// Takes a reply in whatever pieces it comes.
class FrameReader {
public:
    using Taker = std::function<void(std::string_view message)>;

    explicit FrameReader(Taker take) : m_take(std::move(take)) {}

    /// Throws Error, and what the taker throws.
    void add(std::string_view bytes);

private:
    Taker m_take;
    std::string m_pending;
};

} // namespace milliard::served
