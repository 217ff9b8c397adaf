#pragma once

#include <filesystem>
#include <string_view>

// What saving and loading a workspace agree on.

namespace milliard::script {

inline constexpr std::string_view workspaceFormat = "milliard workspace";
/// Raise it when a file would be read differently, and go on reading the earlier ones.
inline constexpr int workspaceVersion = 1;

/// The paths in a workspace's file are relative to it.
inline std::filesystem::path workspaceFolder(const std::filesystem::path& file) {
    return std::filesystem::absolute(file).lexically_normal().parent_path();
}

} // namespace milliard::script
