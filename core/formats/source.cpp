#include "core/formats/source.h"

#include "core/base/text.h"
#include "core/net/address.h"

namespace milliard {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t none = std::string_view::npos;

bool isPresent(const fs::path& file) {
    std::error_code ignored;
    return fs::exists(fs::symlink_status(file, ignored));
}

bool isPattern(std::string_view text) {
    return text.find_first_of("*?[") != none && !isPresent(text);
}

/// Of the `#` before the table.
std::size_t findMark(std::string_view text) {
    if (!Source{text}.scheme().empty()) {
        return text.find('#');
    }
    // A table's name may hold a # too, so the file is the longest start that exists.
    for (std::size_t mark = text.rfind('#'); mark != 0 && mark != none; mark = text.rfind('#', mark - 1)) {
        if (isPresent(text.substr(0, mark))) {
            return mark;
        }
    }
    const std::size_t lastMark = text.rfind('#');
    return lastMark != none && (isPattern(text.substr(0, lastMark)) || text.ends_with('#')) ? lastMark : none;
}

} // namespace

Source Source::parse(std::string_view text) {
    if (isPresent(text)) {
        return {text};
    }
    Source source;
    if (const std::size_t query = text.rfind('?'); query != none && text.find('#') < query) {
        std::string_view options = text.substr(query + 1);
        if ((text[query - 1] == '#' && !Source{text}.isDatabase()) || ReadOptions::isKey(takeUntil(options, '='))) {
            source.options = ReadOptions::parse(text.substr(query + 1));
            text = text.substr(0, query);
        }
    }
    const std::size_t mark = findMark(text);
    source.file = text.substr(0, mark);
    if (mark != none && mark + 1 < text.size()) {
        source.table = text.substr(mark + 1);
    }
    return source;
}

std::string Source::name() const {
    return table ? file.string() + "#" + *table : file.string();
}

std::string Source::stem() const {
    if (isFar()) {
        const std::string name = table.value_or(fs::path("/" + net::pathOf(file)).filename());
        return scheme() == "milliard" ? name : name.substr(name.rfind('.') + 1);
    }
    const fs::path path = scheme() == "http" ? fs::path("/download" + net::pathOf(file)) : file;
    const fs::path last = path.has_filename() ? path : path.parent_path();
    return (equalIgnoringCase(last.extension().native(), ".gz") ? last.stem() : last).stem();
}

std::string Source::text() const {
    const std::string query = options.text();
    return query.empty() ? name() : file.string() + "#" + table.value_or("") + "?" + query;
}

std::string_view Source::scheme() const {
    if (net::isUrl(file.native())) {
        return "http";
    }
    for (const std::string_view start :
         {"milliard://", "milliard+https://", "clickhouse://", "clickhouse+https://", "tap+http://", "tap+https://"}) {
        if (file.native().starts_with(start)) {
            return start.substr(0, start.find_first_of("+:"));
        }
    }
    for (const std::string_view name : {"sqlite", "postgresql", "postgres", "odbc"}) {
        if (file.native().starts_with(std::string(name) + ':') && !isPresent(file)) {
            return name == "postgres" ? "postgresql" : name;
        }
    }
    return {};
}

bool Source::isManyFiles() const {
    std::error_code ignored;
    return scheme().empty() && (fs::is_directory(file, ignored) || isPattern(file.native()));
}

Source Source::absolute() const {
    const std::string prefix = scheme() == "sqlite" ? "sqlite:" : "";
    if (file.empty() || (prefix.empty() && !scheme().empty())) {
        return *this;
    }
    std::error_code ignored;
    return {prefix + fs::absolute(file.native().substr(prefix.size()), ignored).lexically_normal().native(), table,
            options};
}

} // namespace milliard
