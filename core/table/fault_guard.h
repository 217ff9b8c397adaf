#pragma once

#include <string_view>

namespace milliard {

/// Touching a mapped page that its file no longer holds raises SIGBUS. While a guard lives, such a touch turns the
/// whole mapping into zeros instead, and is remembered.
class FaultGuard {
public:
    explicit FaultGuard(std::string_view mapping);
    ~FaultGuard();

    FaultGuard(const FaultGuard&) = delete;
    FaultGuard& operator=(const FaultGuard&) = delete;

    bool hasFaulted() const;

    struct Slot;

private:
    Slot* m_slot;
};

} // namespace milliard
