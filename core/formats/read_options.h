#pragma once

#include "core/table/data_type.h"

#include <map>
#include <string>

namespace milliard {

enum class DateOrder : std::uint8_t { Unknown, DayFirst, MonthFirst };

/// What the user has settled about a file. All else is found from the file.
struct ReadOptions {
    /// A blank stands for any run of blanks and tabs.
    std::optional<char> separator;
    /// The line that holds the names, from 1; 0 if none does.
    std::optional<std::int64_t> headerLine;
    std::string encoding;
    std::optional<char> decimalMark;
    DateOrder dateOrder = DateOrder::Unknown;
    std::map<std::string, DataType> types;
    /// The one option for FITS: false reads a table of one row as that, however much it looks like colfits.
    bool allowsColfits = true;
    /// It is read by the rules of a followed file. Only the engine heeds this.
    bool isGrowing = false;

    bool areForText() const;

    static bool isKey(std::string_view key);

    /// The keys are the command line's options without their dashes. Throws Error.
    void set(std::string_view key, std::string_view value);

    /// Such as "separator=;&type=id=string", and empty if nothing is set.
    std::string text() const;
    static ReadOptions parse(std::string_view text);
};

} // namespace milliard
