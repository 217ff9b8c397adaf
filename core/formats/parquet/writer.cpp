#include "core/formats/parquet/helper.h"
#include "core/formats/parquet/parquet.h"
#include "core/formats/parquet/wire.h"
#include "core/formats/survey.h"

namespace milliard::parquet {
namespace {

void addValues(WireColumn& stored, const Chunk& values) {
    for (std::size_t index = 0; index < values.size; ++index) {
        stored.nulls.push_back(values.isNull(index));
    }
    if (values.type != DataType::String) {
        const auto* bytes = static_cast<const char*>(values.data);
        stored.values.insert(stored.values.end(), bytes, bytes + values.size * byteSize(values.type));
        return;
    }
    for (std::size_t index = 0; index < values.size; ++index) {
        const std::string_view text = values.isNull(index) ? "" : values.values<std::string_view>()[index];
        stored.values.insert(stored.values.end(), text.begin(), text.end());
        stored.bounds.push_back(std::ssize(stored.values));
    }
}

WireColumn toWire(const Chunk& chunk, const ColumnInfo& column) {
    WireColumn stored{.bounds = {0}};
    if (!column.isRagged) {
        addValues(stored, chunk);
        return stored;
    }
    const std::size_t step = column.valuesPerStep();
    for (std::size_t first = 0; first < chunk.size; first += column.valuesPerRow()) {
        const std::size_t length =
            (chunk.part(first, column.valuesPerRow()).sizeWithoutPadding() + step - 1) / step * step;
        addValues(stored, chunk.part(first, length));
        stored.lengths.push_back(length);
    }
    return stored;
}

class ParquetWriter : public Writer {
public:
    FormatInfo info() const override { return {"Parquet", {".parquet"}}; }

    std::string obstacle() const override { return whyNoHelper(); }

    void write(const RowSource& rows, OutputFile& file, const Executor& /*executor*/,
               const Progress& progress) const override {
        TableInfo table = rows.info();
        table.header = {
            {"description", table.description}, {"source", table.origin.source}, {"selection", table.origin.selection}};
        Helper helper("write", absolute(file.path()), "cannot write " + file.destination().string(), progress);
        auto pipe = std::bind_front(&Helper::send, &helper);
        std::uint64_t version = wireVersion;
        transferAll(pipe, version, table);
        const auto consume = [&](std::size_t count, std::span<const Chunk> chunks) {
            WireBatch batch{count};
            std::ranges::transform(chunks, table.columns, std::back_inserter(batch.columns), toWire);
            if (count > 0) {
                transfer(pipe, batch);
            }
        };
        readAllColumns(rows, consume, progress);
        WireBatch last;
        transfer(pipe, last);
        helper.finish();
    }
};

} // namespace

std::shared_ptr<const Writer> makeWriter() {
    return std::make_shared<ParquetWriter>();
}

} // namespace milliard::parquet
