#include "app/parquet/commands.h"

#include "core/base/limits.h"

#include <arrow/array.h>
#include <arrow/array/builder_binary.h>
#include <arrow/compute/cast.h>
#include <arrow/extension_type.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/util/key_value_metadata.h>
#include <arrow/util/string.h>
#include <arrow/util/utf8.h>
#include <parquet/arrow/reader.h>

#include <algorithm>
#include <cmath>

namespace milliard::parquet {
namespace {

using ArrayPtr = std::shared_ptr<arrow::Array>;
using Id = arrow::Type;

/// How to reach one of our columns inside a top-level one: at each step a struct's field, or a list's values.
struct Leaf {
    static constexpr int intoList = -1;

    int column = 0;
    std::vector<int> steps;
};

bool isList(const arrow::DataType& type) {
    return type.id() == Id::LIST || type.id() == Id::LARGE_LIST || type.id() == Id::FIXED_SIZE_LIST;
}

void describeValues(const arrow::DataType& type, ColumnInfo& column) {
    constexpr const char* unitNames[]{"s", "ms", "us", "ns"};
    for (auto number = DataType::Int8; number <= DataType::Float64;
         number = static_cast<DataType>(static_cast<int>(number) + 1)) {
        if (wireType(number)->Equals(type)) {
            column.type = number;
            return;
        }
    }
    if (const auto* dictionary = dynamic_cast<const arrow::DictionaryType*>(&type)) {
        describeValues(*dictionary->value_type(), column);
    } else if (const auto* decimal = dynamic_cast<const arrow::DecimalType*>(&type)) {
        // Long whole numbers are ids, whose digits a float would lose.
        column.type = decimal->scale() != 0        ? DataType::Float64
                      : decimal->precision() <= 18 ? DataType::Int64
                                                   : DataType::String;
    } else if (const auto* stamp = dynamic_cast<const arrow::TimestampType*>(&type)) {
        column.type = DataType::Time;
        column.timeUnit = static_cast<TimeUnit>(static_cast<int>(TimeUnit::Second) + stamp->unit());
    } else if (type.id() == Id::DATE32 || type.id() == Id::DATE64) {
        column.type = DataType::Time;
        column.timeUnit = type.id() == Id::DATE32 ? TimeUnit::Day : TimeUnit::Millisecond;
    } else if (const auto* clock = dynamic_cast<const arrow::TimeType*>(&type)) {
        column.type = DataType::Int64;
        column.unit = unitNames[clock->unit()];
    } else if (const auto* duration = dynamic_cast<const arrow::DurationType*>(&type)) {
        column.type = DataType::Int64;
        column.unit = unitNames[duration->unit()];
    } else if (arrow::is_base_binary_like(type.id()) || arrow::is_binary_view_like(type.id()) ||
               type.id() == Id::FIXED_SIZE_BINARY) {
        column.type = DataType::String;
    } else if (type.id() == Id::BOOL || type.id() == Id::HALF_FLOAT) {
        column.type = type.id() == Id::BOOL ? DataType::Bool : DataType::Float32;
    } else if (type.id() != Id::NA) {
        column.unreadableBecause = "its Parquet type is " + type.ToString();
    }
}

void addLeaves(const arrow::Field& field, ColumnInfo column, Leaf leaf, TableInfo& table, std::vector<Leaf>& leaves) {
    for (const auto& [key, text] :
         {std::pair("unit", &column.unit), {"ucd", &column.ucd}, {"description", &column.description}}) {
        *text = field.metadata() ? field.metadata()->Get(key).ValueOr(*text) : *text;
    }
    const auto* extension = dynamic_cast<const arrow::ExtensionType*>(field.type().get());
    const arrow::DataType& type = extension != nullptr ? *extension->storage_type() : *field.type();
    const auto* fixed = dynamic_cast<const arrow::FixedSizeListType*>(&type);
    std::size_t values = fixed != nullptr ? static_cast<std::size_t>(fixed->list_size()) : 1;
    for (const std::int64_t length : column.shape) {
        values *= static_cast<std::size_t>(length);
    }
    if (type.id() == Id::STRUCT) {
        leaf.steps.push_back(0);
        const std::string stem = column.name + ".";
        for (const auto& member : type.fields()) {
            column.name = stem + member->name();
            addLeaves(*member, column, leaf, table, leaves);
            ++leaf.steps.back();
        }
    } else if (isList(type) && (fixed != nullptr || !column.isArray()) && values > 0 &&
               values <= limits::cellBytes / 16) {
        leaf.steps.push_back(Leaf::intoList);
        column.shape.push_back(fixed != nullptr ? fixed->list_size() : 1);
        column.isRagged = column.isRagged || fixed == nullptr;
        addLeaves(*type.field(0), column, leaf, table, leaves);
    } else {
        describeValues(type, column);
        table.columns.push_back(std::move(column));
        leaves.push_back(std::move(leaf));
    }
}

ArrayPtr cast(const ArrayPtr& array, const std::shared_ptr<arrow::DataType>& type) {
    return array->type()->Equals(type)
               ? array
               : valueOf(arrow::compute::Cast(*array, type, arrow::compute::CastOptions::Unsafe()));
}

/// Hexadecimal, but for text that has only not been declared as such.
ArrayPtr bytesAsText(const ArrayPtr& array) {
    arrow::util::InitializeUTF8();
    arrow::LargeBinaryBuilder texts;
    const ArrayPtr cells = cast(array, arrow::large_binary());
    for (const std::optional<std::string_view> bytes : static_cast<const arrow::LargeBinaryArray&>(*cells)) {
        const bool isText = bytes && array->type_id() != Id::FIXED_SIZE_BINARY && arrow::util::ValidateUTF8(*bytes) &&
                            bytes->find('\0') == std::string_view::npos;
        check(!bytes ? texts.AppendNull() : isText ? texts.Append(*bytes) : texts.Append(arrow::HexEncode(*bytes)));
    }
    return valueOf(texts.Finish());
}

ArrayPtr inWireType(ArrayPtr array, DataType type) {
    if (const auto* dictionary = dynamic_cast<const arrow::DictionaryType*>(array->type().get())) {
        array = cast(array, dictionary->value_type());
    }
    if (array->type_id() == Id::DATE32 || array->type_id() == Id::TIME32) {
        array = cast(array, arrow::int32());
    } else if (arrow::is_decimal(array->type_id()) && type != DataType::Int64) {
        // Through text, since Arrow's own cast to a float does not find the nearest.
        array = cast(array, arrow::large_utf8());
    } else if (type == DataType::String && !arrow::is_string(array->type_id())) {
        array = bytesAsText(array);
    }
    return cast(array, wireType(type));
}

void addValues(WireColumn& stored, const arrow::Array& values, DataType type, std::int64_t first, std::int64_t count) {
    for (std::int64_t index = first; index < first + count; ++index) {
        stored.nulls.push_back(values.IsNull(index));
    }
    if (type == DataType::String) {
        for (std::int64_t index = first; index < first + count; ++index) {
            const std::string_view text = static_cast<const arrow::LargeBinaryArray&>(values).GetView(index);
            stored.values.insert(stored.values.end(), text.begin(), text.end());
            stored.bounds.push_back(std::ssize(stored.values));
        }
    } else if (count > 0) {
        const auto width = static_cast<std::int64_t>(byteSize(type));
        const char* bytes = values.data()->GetValues<char>(1, (values.offset() + first) * width);
        stored.values.insert(stored.values.end(), bytes, bytes + count * width);
    }
}

struct Range {
    std::int64_t first = 0;
    std::int64_t count = 0;
};

/// Turns ranges of a list array's cells into ranges of its values, and returns those. Without ranges, each cell is one.
template <class List>
ArrayPtr enterList(const arrow::Array& array, std::vector<Range>& ranges) {
    const auto& list = static_cast<const List&>(array);
    for (std::int64_t row = std::ssize(ranges), rows = ranges.empty() ? list.length() : 0; row < rows; ++row) {
        ranges.push_back({row, list.IsNull(row) ? 0 : 1});
    }
    for (Range& range : ranges) {
        range = range.count == 0 ? Range()
                                 : Range{list.value_offset(range.first), range.count * list.value_length(range.first)};
    }
    return list.values();
}

ArrayPtr storageOf(const ArrayPtr& array) {
    const auto* extension = dynamic_cast<const arrow::ExtensionArray*>(array.get());
    return extension != nullptr ? extension->storage() : array;
}

WireColumn toWire(ArrayPtr array, const Leaf& leaf, const ColumnInfo& column) {
    std::vector<Range> ranges;
    for (const int step : leaf.steps) {
        array = storageOf(array);
        array = step != Leaf::intoList ? valueOf(static_cast<const arrow::StructArray&>(*array).GetFlattenedField(step))
                : array->type_id() == Id::LIST       ? enterList<arrow::ListArray>(*array, ranges)
                : array->type_id() == Id::LARGE_LIST ? enterList<arrow::LargeListArray>(*array, ranges)
                                                     : enterList<arrow::FixedSizeListArray>(*array, ranges);
    }
    array = inWireType(storageOf(array), column.type);
    WireColumn stored{.bounds = {0}};
    for (const auto [first, count] : column.isArray() ? ranges : std::vector{Range{0, array->length()}}) {
        addValues(stored, *array, column.type, first, count);
        stored.lengths.push_back(static_cast<std::uint64_t>(count));
    }
    // A float's null is NaN, which all ones is.
    for (std::size_t index = 0; isFloat(column.type) && array->null_count() > 0 && index < stored.nulls.size();
         ++index) {
        std::fill_n(&stored.values[index * byteSize(column.type)], stored.nulls[index] * byteSize(column.type), '\xff');
    }
    return stored;
}

std::unique_ptr<::parquet::arrow::FileReader> openFile(const std::string& path) {
    // Column chunks are streamed, since one can be larger than memory.
    ::parquet::ReaderProperties reading;
    reading.enable_buffered_stream();
    reading.set_page_checksum_verification(true);
    ::parquet::ArrowReaderProperties decoding(true);
    decoding.set_pre_buffer(false);

    ::parquet::arrow::FileReaderBuilder builder;
    check(builder.Open(valueOf(arrow::io::ReadableFile::Open(path)), reading));
    const ::parquet::FileMetaData& metadata = *builder.raw_reader()->metadata();
    double values = 1;
    for (int column = 0; metadata.num_row_groups() > 0 && column < metadata.num_columns(); ++column) {
        values += static_cast<double>(metadata.RowGroup(0)->ColumnChunk(column)->num_values()) /
                  static_cast<double>(metadata.RowGroup(0)->num_rows() + 1);
    }
    decoding.set_batch_size(static_cast<std::int64_t>(std::clamp(2e6 / values, 16.0, 65536.0)));
    return valueOf(builder.properties(decoding)->Build());
}

} // namespace

void readFile(const std::string& path) {
    const std::unique_ptr<::parquet::arrow::FileReader> file = openFile(path);
    const std::unique_ptr<arrow::RecordBatchReader> batches = valueOf(file->GetRecordBatchReader());
    const std::shared_ptr<::parquet::FileMetaData> metadata = file->parquet_reader()->metadata();
    TableInfo table{.rows = metadata->num_rows()};
    for (std::int64_t index = 0; metadata->key_value_metadata() && index < metadata->key_value_metadata()->size();
         ++index) {
        table.header.push_back(
            {metadata->key_value_metadata()->key(index), metadata->key_value_metadata()->value(index)});
    }
    std::vector<Leaf> leaves;
    for (int index = 0; index < batches->schema()->num_fields(); ++index) {
        const arrow::Field& field = *batches->schema()->field(index);
        addLeaves(field, {field.name()}, {index}, table, leaves);
    }
    std::uint64_t version = wireVersion;
    transferAll(send, version, table);

    while (const std::shared_ptr<arrow::RecordBatch> rows = valueOf(batches->Next())) {
        check(rows->Validate());
        WireBatch batch{static_cast<std::uint64_t>(rows->num_rows()), std::vector<WireColumn>(leaves.size())};
        for (std::size_t index = 0; index < leaves.size(); ++index) {
            if (table.columns[index].isReadable()) {
                batch.columns[index] = toWire(rows->column(leaves[index].column), leaves[index], table.columns[index]);
            }
        }
        if (batch.rows > 0) {
            transfer(send, batch);
        }
    }
    WireBatch last;
    transfer(send, last);
}

} // namespace milliard::parquet
