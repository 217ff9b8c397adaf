#pragma once

#include "core/scan/progress.h"
#include "core/table/mapped_file.h"

namespace milliard::csv {

/// The encoding that `chosen` names, or else the one that a byte-order mark does; empty for UTF-8.
std::string encodingOf(std::string_view start, const std::string& chosen);

/// Turns consecutive pieces of text into UTF-8; they may end within a character. It throws Errors that name `name`.
using Utf8Converter = std::function<std::string(std::string_view piece)>;
Utf8Converter utf8Converter(const std::string& encoding, const std::string& name);

/// Hands `text` on in pieces, as UTF-8. Throws an Error that starts with `name`.
void toUtf8(std::string_view text, const std::string& encoding, const std::string& name,
            const std::function<void(std::string_view piece, double done)>& consume);

/// `file` itself if it is UTF-8, and else a copy that is.
MappedFilePtr inUtf8(const MappedFilePtr& file, const std::string& chosen, const Progress& progress);

} // namespace milliard::csv
