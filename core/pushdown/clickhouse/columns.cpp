#include "core/pushdown/clickhouse/columns.h"

#include "core/base/text.h"
#include "core/formats/json_text.h"

#include <algorithm>
#include <array>

namespace milliard::clickhouse {
namespace {

/// In the order of TimeUnit.
constexpr std::array<std::string_view, 5> tickNames{"day", "s", "ms", "us", "ns"};

void readComment(const std::string& comment, ColumnInfo& column) {
    const nlohmann::json labels = parsedJson(comment);
    const auto label = [&](std::string_view key) { return textMemberOf(labels, key); };
    column.description = labels.is_object() ? label("description") : comment;
    column.name = label("name").empty() ? column.name : label("name");
    column.unit = label("unit");
    column.ucd = label("ucd");
    if (const auto* tick = std::ranges::find(tickNames, label("tick"));
        tick != tickNames.end() && column.type == DataType::Int64) {
        column.type = DataType::Time;
        column.timeUnit = static_cast<TimeUnit>(tick - tickNames.begin());
    } else if (label("type") == "bool" && column.type == DataType::UInt8) {
        column.type = DataType::Bool;
    }
}

/// The coarsest that holds all values of a type of times.
std::optional<TimeUnit> timeUnitOf(std::string_view type) {
    if (const std::optional<int> digits = digitsOfSeconds(type)) {
        return static_cast<TimeUnit>(static_cast<int>(TimeUnit::Second) + (*digits + 2) / 3);
    }
    if (type == "DateTime" || type.starts_with("DateTime(")) {
        return TimeUnit::Second;
    }
    return type == "Date" || type == "Date32" ? std::optional(TimeUnit::Day) : std::nullopt;
}

StoredColumn described(const std::string& name, const std::string& type, const std::string& comment) {
    const std::string_view whole = unwrapped(type, "LowCardinality");
    const std::string_view plain = unwrapped(whole, "Nullable");
    StoredColumn column{{.name = name}, type, {identifier(name), plain != whole}, name};
    ColumnInfo& info = column.info;
    std::string& text = column.spelling.text;
    if (whole != type) {
        text = fmt::format("CAST({}, {})", text, textLiteral(whole));
    }
    if (const std::optional<DataType> same = typeStoredAs(plain)) {
        info.type = *same;
    } else if (plain == "Bool") {
        info.type = DataType::Bool;
    } else if (const std::optional<TimeUnit> unit = timeUnitOf(plain)) {
        constexpr std::array casts{"toInt64", "toInt64", "toUnixTimestamp64Milli", "toUnixTimestamp64Micro",
                                   "toUnixTimestamp64Nano"};
        info.type = DataType::Time;
        info.timeUnit = *unit;
        text = fmt::format("{}({})", casts.at(static_cast<std::size_t>(*unit)), text);
    } else if (plain.starts_with("Decimal")) {
        text = "toFloat64(" + text + ")";
    } else if (plain.starts_with("Enum") && column.spelling.isNullable) {
        // Under a null lies a 0, which may have no name. The last member's number stands in.
        info.type = DataType::String;
        const std::string_view last = plain.substr(plain.rfind('=') + 1);
        text =
            fmt::format("if(isNull({0}), NULL, toString(CAST(if(isNull({0}), {1}, toInt16(assumeNotNull({0}))), {2})))",
                        text, numberIn<int>(last.substr(0, last.size() - 1)).value_or(0), textLiteral(plain));
    } else if (plain.starts_with("Enum") || plain.starts_with("FixedString") || plain == "UUID") {
        info.type = DataType::String;
        text = "toString(" + text + ")";
    } else {
        info.unreadableBecause = fmt::format("ClickHouse's type {} is not read", type);
    }
    if (passesForExpression(name)) {
        info.unreadableBecause = "ClickHouse would mistake its name for a value or a call; rename it there";
    }
    readComment(comment, info);
    text = info.type == DataType::Bool ? "(" + text + " != 0)" : text;
    info.mayHoldNulls = column.spelling.isNullable || isFloat(info.type);
    return column;
}

} // namespace

std::vector<StoredColumn> columnsOf(const Address& address, const Client& client, const Progress& progress) {
    const std::string query =
        fmt::format("SELECT name, type, comment, default_kind FROM system.columns WHERE database = {} AND table = {}",
                    textLiteral(address.database), textLiteral(address.table));
    std::vector<StoredColumn> columns;
    for (const std::vector<std::string>& row : client.texts(query, 4, progress)) {
        StoredColumn& column = columns.emplace_back(described(row[0], row[1], row[2]));
        column.mayBeLeftOut = column.spelling.isNullable || !row[3].empty() || row[1].starts_with("Array(");
    }
    return columns;
}

std::string declarationOf(const ColumnInfo& column) {
    const bool isRenamed = passesForExpression(column.name);
    nlohmann::json labels = nlohmann::json::object();
    for (const auto& [key, value] :
         std::map<std::string, std::string>{{"name", isRenamed ? column.name : ""},
                                            {"unit", column.unit},
                                            {"ucd", column.ucd},
                                            {"description", column.description},
                                            {"type", column.type == DataType::Bool ? "bool" : ""}}) {
        if (!value.empty()) {
            labels[key] = value;
        }
    }
    if (column.type == DataType::Time) {
        labels["tick"] = tickNames.at(static_cast<std::size_t>(column.timeUnit));
    }
    const std::string type(storedTypeOf(column.type));
    const std::string comment = jsonText(labels);
    // A float's null is NaN, which is quicker.
    return fmt::format("{} {}{}", identifier(isRenamed ? "named " + column.name : column.name),
                       column.mayHoldNulls && !isFloat(column.type) ? "Nullable(" + type + ")" : type,
                       labels.empty() ? "" : " COMMENT " + textLiteral(comment));
}

} // namespace milliard::clickhouse
