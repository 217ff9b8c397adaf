#include "app/parquet/commands.h"

#include <arrow/array.h>
#include <arrow/compute/cast.h>
#include <arrow/io/file.h>
#include <arrow/record_batch.h>
#include <arrow/util/bitmap_builders.h>
#include <arrow/util/key_value_metadata.h>
#include <parquet/arrow/writer.h>

namespace milliard::parquet {
namespace {

using ArrayPtr = std::shared_ptr<arrow::Array>;

std::shared_ptr<arrow::KeyValueMetadata> metadataOf(const std::vector<HeaderEntry>& entries) {
    auto metadata = std::make_shared<arrow::KeyValueMetadata>();
    for (const HeaderEntry& entry : entries) {
        if (!entry.value.empty()) {
            metadata->Append(entry.key, entry.value);
        }
    }
    return metadata;
}

std::shared_ptr<arrow::DataType> valueType(const ColumnInfo& column) {
    if (column.type == DataType::Time) {
        const auto unit =
            static_cast<arrow::TimeUnit::type>(static_cast<int>(column.timeUnit) - static_cast<int>(TimeUnit::Second));
        return column.timeUnit == TimeUnit::Day ? arrow::date32() : arrow::timestamp(unit);
    }
    return column.type == DataType::Bool     ? arrow::boolean()
           : column.type == DataType::String ? arrow::utf8()
                                             : wireType(column.type);
}

/// It points into `stored`, which it changes.
ArrayPtr arrayOf(WireColumn& stored, const ColumnInfo& column) {
    for (std::uint8_t& isNull : stored.nulls) {
        isNull ^= 1;
    }
    arrow::BufferVector buffers{valueOf(arrow::internal::BytesToBits(stored.nulls)),
                                arrow::Buffer::Wrap(stored.values)};
    if (column.type == DataType::String) {
        buffers.insert(buffers.begin() + 1, arrow::Buffer::Wrap(stored.bounds));
    }
    ArrayPtr array = arrow::MakeArray(arrow::ArrayData::Make(wireType(column.type), std::ssize(stored.nulls), buffers));
    if (valueType(column)->id() == arrow::Type::DATE32) {
        array = valueOf(arrow::compute::Cast(*array, arrow::int32()));
    }
    array = valueOf(arrow::compute::Cast(*array, valueType(column)));

    std::size_t step = 1;
    for (std::size_t axis = column.shape.size(); axis-- > (column.isRagged ? 1 : 0);) {
        array = valueOf(arrow::FixedSizeListArray::FromArrays(array, static_cast<std::int32_t>(column.shape[axis])));
        step *= static_cast<std::size_t>(column.shape[axis]);
    }
    if (!column.isRagged) {
        return array;
    }
    std::vector<std::int32_t> offsets{0};
    for (const std::uint64_t length : stored.lengths) {
        offsets.push_back(offsets.back() + static_cast<std::int32_t>(length / step));
    }
    return std::make_shared<arrow::ListArray>(arrow::list(array->type()), std::ssize(stored.lengths),
                                              arrow::Buffer::FromVector(offsets), array);
}

std::shared_ptr<arrow::Schema> schemaOf(const TableInfo& table) {
    arrow::FieldVector fields;
    for (const ColumnInfo& column : table.columns) {
        WireColumn noRows{.bounds = {0}};
        fields.push_back(arrow::field(
            column.name, arrayOf(noRows, column)->type(), true,
            metadataOf({{"unit", column.unit}, {"ucd", column.ucd}, {"description", column.description}})));
    }
    return arrow::schema(fields, metadataOf(table.header));
}

} // namespace

void writeFile(const std::string& path) {
    // A row group is held in memory until it is whole.
    constexpr std::size_t rowGroupBytes = std::size_t{64} << 20;
    std::uint64_t version = 0;
    transfer(receive, version);
    if (version != wireVersion) {
        throw std::runtime_error("milliard-parquet belongs to another version of Milliard");
    }
    TableInfo table;
    transfer(receive, table);
    const std::shared_ptr<arrow::Schema> schema = schemaOf(table);
    const std::shared_ptr<arrow::io::FileOutputStream> file = valueOf(arrow::io::FileOutputStream::Open(path));
    const auto writer = valueOf(::parquet::arrow::FileWriter::Open(
        *schema, arrow::default_memory_pool(), file,
        ::parquet::WriterProperties::Builder().compression(arrow::Compression::SNAPPY)->build(),
        ::parquet::ArrowWriterProperties::Builder().store_schema()->build()));

    std::size_t bytes = 0;
    WireBatch batch;
    for (transfer(receive, batch); batch.rows > 0; transfer(receive, batch)) {
        if (bytes > rowGroupBytes) {
            check(writer->NewBufferedRowGroup());
            bytes = 0;
        }
        arrow::ArrayVector arrays;
        for (std::size_t index = 0; index < table.columns.size(); ++index) {
            bytes += batch.columns.at(index).values.size();
            arrays.push_back(arrayOf(batch.columns[index], table.columns[index]));
        }
        check(
            writer->WriteRecordBatch(*arrow::RecordBatch::Make(schema, static_cast<std::int64_t>(batch.rows), arrays)));
    }
    check(writer->Close());
    check(file->Close());
}

} // namespace milliard::parquet
