#include "core/formats/astropy_yaml.h"

#include "core/base/error.h"
#include "core/base/limits.h"
#include "core/base/text.h"

#include <fmt/format.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>

namespace milliard {
namespace {

std::string textAt(const YAML::Node& map, const char* key) {
    const YAML::Node value = map[key];
    return value && value.IsScalar() ? value.Scalar() : "";
}

/// The plain values of a map, or of an ordered one, which is a list of maps.
std::vector<HeaderEntry> entriesOf(const YAML::Node& meta) {
    constexpr std::size_t mostEntries = 1000;
    std::vector<HeaderEntry> entries;
    const auto addMap = [&](const YAML::Node& map) {
        for (auto pair = map.begin(); map.IsMap() && pair != map.end() && entries.size() < mostEntries; ++pair) {
            if (pair->second.IsScalar()) {
                entries.push_back({pair->first.Scalar(), std::string(trimmed(pair->second.Scalar()))});
            }
        }
    };
    if (meta && meta.IsSequence()) {
        std::for_each(meta.begin(), meta.end(), addMap);
    } else if (meta) {
        addMap(meta);
    }
    return entries;
}

std::optional<DataType> typeOfDatatype(std::string_view name) {
    if (name == "float16" || name == "float128") {
        return name == "float16" ? DataType::Float32 : DataType::Float64;
    }
    return name.starts_with("datetime64") ? DataType::Time : typeNamed(name);
}

/// From a subtype such as "float64[3,2]" or "int8[null]". Others, such as "json", leave the column text.
void readSubtype(std::string_view subtype, ColumnInfo& column) {
    const std::optional<DataType> type = typeOfDatatype(takeUntil(subtype, '['));
    std::vector<std::int64_t> shape;
    bool isRagged = false;
    std::size_t bytes = type ? byteSize(*type) : 0;
    for (std::string_view axes = takeUntil(subtype, ']'); type && !axes.empty();) {
        const std::string_view axis = trimmed(takeUntil(axes, ','));
        isRagged = isRagged || axis == "null";
        const std::size_t length = axis == "null" ? 1 : numberIn<std::size_t>(axis).value_or(0);
        if (length == 0 || length > limits::cellBytes / bytes) {
            return;
        }
        bytes *= length;
        shape.push_back(static_cast<std::int64_t>(length));
    }
    // ECSV lets only the last axis vary, and we only the first.
    if (!shape.empty() && type != DataType::Time && (!isRagged || shape.size() == 1)) {
        column.type = *type;
        column.shape = shape;
        column.isRagged = isRagged;
    }
}

void addColumn(AstropyYaml& result, const YAML::Node& node) {
    const std::optional<DataType> type = typeOfDatatype(textAt(node, "datatype"));
    ColumnInfo column{textAt(node, "name"), type.value_or(DataType::String), textAt(node, "unit"), textAt(node, "ucd"),
                      textAt(node, "description")};
    for (const HeaderEntry& entry : entriesOf(node["meta"])) {
        if (entry.key == "ucd") {
            column.ucd = entry.value;
        } else if (entry.key == "xtype" && entry.value == "timestamp" && type == DataType::String) {
            column.type = DataType::Time;
        }
    }
    readSubtype(textAt(node, "subtype"), column);
    result.table.columns.push_back(std::move(column));
    result.hasType.push_back(type.has_value());
}

void put(YAML::Emitter& yaml, const char* key, const std::string& text) {
    if (!text.empty()) {
        yaml << YAML::Key << key << YAML::Value << YAML::DoubleQuoted << text;
    }
}

void putColumn(YAML::Emitter& yaml, const ColumnInfo& column) {
    const std::string type(typeName(column.type == DataType::Time ? DataType::String : column.type));
    yaml << YAML::Flow << YAML::BeginMap;
    put(yaml, "name", column.name);
    put(yaml, "unit", column.unit);
    put(yaml, "datatype", column.isArray() ? "string" : type);
    if (column.isArray()) {
        const bool varies = column.isRagged && column.shape.size() == 1;
        put(yaml, "subtype", varies ? type + "[null]" : fmt::format("{}[{}]", type, fmt::join(column.shape, ",")));
    }
    put(yaml, "description", column.description);
    const bool isTime = column.type == DataType::Time && !column.isArray();
    if (!column.ucd.empty() || isTime) {
        yaml << YAML::Key << "meta" << YAML::Value << YAML::BeginMap;
        put(yaml, "ucd", column.ucd);
        put(yaml, "xtype", isTime ? "timestamp" : "");
        yaml << YAML::EndMap;
    }
    yaml << YAML::EndMap;
}

} // namespace

AstropyYaml parseAstropyYaml(const std::string& yaml, const std::string& context) {
    try {
        const YAML::Node root = YAML::Load(yaml);
        const YAML::Node columns = root.IsMap() ? root["datatype"] : YAML::Node();
        if (!columns || !columns.IsSequence() || columns.size() == 0 || columns.size() > limits::columns) {
            fail("{}: its YAML header does not list 1 to {} columns under 'datatype'", context, limits::columns);
        }
        AstropyYaml result;
        for (const YAML::Node& column : columns) {
            addColumn(result, column);
        }
        const std::string delimiter = textAt(root, "delimiter");
        result.delimiter = delimiter.empty() ? ' ' : delimiter[0];
        for (HeaderEntry& entry : entriesOf(root["meta"])) {
            if (equalIgnoringCase(entry.key, "description")) {
                result.table.description = std::move(entry.value);
            } else {
                result.table.header.push_back(std::move(entry));
            }
        }
        return result;
    } catch (const YAML::Exception& error) {
        fail("{}: its YAML header is malformed near line {}: {}", context, error.mark.line + 2, error.msg);
    }
}

std::string composeAstropyYaml(const TableInfo& table) {
    YAML::Emitter yaml;
    yaml.SetOutputCharset(YAML::EmitNonAscii);
    yaml << YAML::BeginMap;
    put(yaml, "delimiter", ",");
    yaml << YAML::Key << "datatype" << YAML::Value << YAML::BeginSeq;
    for (const ColumnInfo& column : table.columns) {
        putColumn(yaml, column);
    }
    yaml << YAML::EndSeq << YAML::Key << "meta" << YAML::Value << YAML::Flow << YAML::BeginMap;
    put(yaml, "description", table.description);
    put(yaml, "source", table.origin.source);
    put(yaml, "selection", table.origin.selection);
    yaml << YAML::EndMap << YAML::EndMap;
    return yaml.c_str();
}

} // namespace milliard
