#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace milliard::remote {

struct Archive {
    std::string_view shortName;
    std::string_view title;
    std::string_view tapUrl;
};

/// The major archives, which are known without asking a registry.
std::span<const Archive> knownArchives();

enum class Protocol : std::uint8_t { Tap, Cone, Sia, Sia2, Ssa };

/// For scripts.
inline constexpr std::array<std::string_view, 5> protocolNames{"tap", "cone", "sia", "sia2", "ssa"};
/// For people.
std::string_view protocolTitle(Protocol protocol);

struct Service {
    Protocol protocol = Protocol::Tap;
    std::string shortName;
    std::string title;
    std::string url;
    std::string description;
    std::vector<std::string> mirrors;
};

/// Those archives, and the major services of the other protocols. With some `protocols`, only theirs.
std::vector<Service> knownServices(const std::vector<Protocol>& protocols = {});

} // namespace milliard::remote
