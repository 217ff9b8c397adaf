#pragma once

#include <filesystem>
#include <optional>

namespace milliard::samp {

std::string urlOfFile(const std::filesystem::path& file);

/// Takes file:///a, file:/a, file://localhost/a and a plain /a, whether or not odd letters are escaped. Nothing for any
/// other URL, or for a file of another machine.
std::optional<std::filesystem::path> fileOfUrl(std::string_view url);

} // namespace milliard::samp
