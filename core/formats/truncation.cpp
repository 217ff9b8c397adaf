#include "core/formats/truncation.h"

namespace milliard {
namespace {

constexpr std::string_view truncationMark = " [incomplete] ";

std::string causeIn(const std::string& source) {
    const std::size_t mark = source.rfind(truncationMark);
    return mark == std::string::npos ? "" : source.substr(mark + truncationMark.size());
}

} // namespace

std::string markedTruncated(const std::string& source, const std::string& cause) {
    return cause.empty() ? source : (source.empty() ? "a table" : source) + std::string(truncationMark) + cause;
}

std::string truncationOf(const TableInfo& table) {
    for (const HeaderEntry& entry : table.header) {
        if ((entry.key == "source" || entry.key == "SRCTABLE") && !causeIn(entry.value).empty()) {
            return causeIn(entry.value);
        }
    }
    return causeIn(table.origin.source);
}

} // namespace milliard
