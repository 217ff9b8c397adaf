#include "core/formats/read_options.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <QByteArray>

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace milliard {
namespace {

constexpr std::array<std::string_view, 8> keys{"separator",  "header-row", "encoding", "decimal",
                                               "date-order", "type",       "colfits",  "growing"};

char separatorNamed(std::string_view name) {
    constexpr std::pair<std::string_view, char> names[]{{"tab", '\t'},  {"\\t", '\t'},      {"space", ' '},
                                                        {"comma", ','}, {"semicolon", ';'}, {"bar", '|'}};
    if (const auto* named = std::ranges::find(names, name, [](auto& pair) { return pair.first; });
        named != std::end(names)) {
        return named->second;
    }
    if (name.size() != 1 || name.find_first_of("\"\r\n") == 0 || name[0] < '\t') {
        fail("a separator is tab, space or one ASCII character other than a quote, not '{}'", name);
    }
    return name[0];
}

std::pair<std::string, DataType> typeIn(std::string_view value) {
    const std::size_t equals = value.rfind('=');
    const std::optional<DataType> type = typeNamed(value.substr(equals + 1));
    if (equals == std::string_view::npos || !type) {
        fail("write a type as COLUMN=TYPE, with bool, int8 to uint64, float32, float64, string or time, not '{}'",
             value);
    }
    return {std::string(value.substr(0, equals)), *type};
}

} // namespace

bool ReadOptions::isKey(std::string_view key) {
    return std::ranges::count(keys, key) > 0;
}

bool ReadOptions::areForText() const {
    ReadOptions others = *this;
    others.allowsColfits = true;
    return !others.text().empty();
}

void ReadOptions::set(std::string_view key, std::string_view value) {
    if (key == "separator") {
        separator = separatorNamed(value);
    } else if (key == "header-row") {
        headerLine = value == "none" ? 0 : numberIn<std::int64_t>(value).value_or(-1);
        if (headerLine < 0) {
            fail("the header row is a line's number, or 0 for none, not '{}'", value);
        }
    } else if (key == "encoding") {
        encoding = value;
    } else if (key == "decimal") {
        if (value != "." && value != "," && value != "point" && value != "comma") {
            fail("the decimal mark is point or comma, not '{}'", value);
        }
        decimalMark = value == "," || value == "comma" ? ',' : '.';
    } else if (key == "date-order") {
        if (value != "dmy" && value != "mdy") {
            fail("the order of a date is dmy or mdy, not '{}'", value);
        }
        dateOrder = value == "dmy" ? DateOrder::DayFirst : DateOrder::MonthFirst;
    } else if (key == "colfits") {
        if (value != "no") {
            fail("colfits can only be set to no, not '{}'", value);
        }
        allowsColfits = false;
    } else if (key == "growing") {
        if (value != "yes") {
            fail("growing can only be set to yes, not '{}'", value);
        }
        isGrowing = true;
    } else if (key == "type") {
        const auto [column, type] = typeIn(value);
        types[column] = type;
    } else {
        fail("there is no option '{}'; there are {}", key, fmt::join(keys, ", "));
    }
}

std::string ReadOptions::text() const {
    std::vector<std::string> pairs;
    const auto add = [&](std::string_view key, const std::string& value) {
        pairs.push_back(
            fmt::format("{}={}", key, QByteArray::fromStdString(value).toPercentEncoding(",;|:=").toStdString()));
    };
    if (separator) {
        add("separator", separator == '\t' ? "tab" : separator == ' ' ? "space" : std::string(1, *separator));
    }
    if (headerLine) {
        add("header-row", std::to_string(*headerLine));
    }
    if (!encoding.empty()) {
        add("encoding", encoding);
    }
    if (decimalMark) {
        add("decimal", decimalMark == ',' ? "comma" : "point");
    }
    if (dateOrder != DateOrder::Unknown) {
        add("date-order", dateOrder == DateOrder::DayFirst ? "dmy" : "mdy");
    }
    if (!allowsColfits) {
        add("colfits", "no");
    }
    if (isGrowing) {
        add("growing", "yes");
    }
    for (const auto& [column, type] : types) {
        add("type", fmt::format("{}={}", column, typeName(type)));
    }
    return fmt::format("{}", fmt::join(pairs, "&"));
}

ReadOptions ReadOptions::parse(std::string_view text) {
    ReadOptions options;
    while (!text.empty()) {
        std::string_view value = takeUntil(text, '&');
        const std::string_view key = takeUntil(value, '=');
        options.set(key, QByteArray::fromPercentEncoding(QByteArrayView(value).toByteArray()).toStdString());
    }
    return options;
}

} // namespace milliard
