#include "core/formats/many/partition_keys.h"

#include "core/base/text.h"
#include "core/formats/csv/cell_values.h"
#include "core/formats/csv/column_plan.h"
#include "core/table/joined_columns.h"

#include <QByteArray>

namespace milliard::many {
namespace {

struct Key {
    std::string name;
    /// Empty for null.
    std::string value;
};

std::vector<Key> keysOf(const Part& part, const std::filesystem::path& root) {
    std::vector<Key> keys;
    for (const std::filesystem::path& folder : part.file.parent_path().lexically_relative(root)) {
        std::string_view value = folder.native();
        const std::string name(takeUntil(value, '='));
        if (!name.empty() && name != folder &&
            std::ranges::count(part.loaded.table.info.columns, name, &ColumnInfo::name) == 0) {
            const bool isNull = value == "__HIVE_DEFAULT_PARTITION__" || value == "NULL";
            keys.push_back(
                {name,
                 isNull ? "" : QByteArray::fromPercentEncoding(QByteArrayView(value).toByteArray()).toStdString()});
        }
    }
    return keys;
}

ColumnPtr columnOfKey(const Key& key, DataType type) {
    return visitType(type, [&]<class T>(T) {
        std::optional<T> value;
        if constexpr (std::is_arithmetic_v<T>) {
            value = csv::numberOf<T>(key.value, {});
        } else if (!key.value.empty()) {
            value = key.value;
        }
        return value ? repeated(Chunk::of(std::span(&*value, 1))) : allNull(type, 1);
    });
}

} // namespace

void addPartitionKeys(std::vector<Part>& parts, const std::filesystem::path& root) {
    std::map<std::string, csv::ColumnPlan> plans;
    for (const Part& part : parts) {
        for (const Key& key : keysOf(part, root)) {
            plans[key.name].census.kind.add(csv::kindOf(key.value));
            plans[key.name].settle({}, {});
        }
    }
    for (Part& part : parts) {
        for (const Key& key : keysOf(part, root)) {
            const csv::ColumnPlan& plan = plans.at(key.name);
            const DataType type = plan.census.kind.isNumeric() ? plan.info.type : DataType::String;
            part.loaded.table.info.columns.push_back({key.name, type});
            part.loaded.table.columns.push_back(columnOfKey(key, type));
        }
    }
}

} // namespace milliard::many
