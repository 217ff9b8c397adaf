#include "core/formats/hdf5/dataset.h"

#include "core/base/limits.h"
#include "core/formats/hdf5/field_decoder.h"
#include "core/formats/hdf5/row_blocks.h"
#include "core/table/column_cache.h"

#include <algorithm>
#include <array>
#include <numeric>

namespace milliard::hdf5 {
namespace {

/// Part of the cache's keys: raise it when a dataset would be decoded differently.
constexpr int decoderVersion = 2;

std::optional<std::string> missingFilter(const Handle& creation) {
    for (int index = 0; index < H5Pget_nfilters(creation); ++index) {
        std::array<char, 64> name{};
        unsigned flags = 0;
        const H5Z_filter_t filter = check(H5Pget_filter2(creation, static_cast<unsigned>(index), &flags, nullptr,
                                                         nullptr, name.size(), name.data(), nullptr));
        if (H5Zfilter_avail(filter) <= 0) {
            return fmt::format("{} ({})", name.data(), filter);
        }
    }
    return std::nullopt;
}

} // namespace

Dataset::Dataset(const Handle& group, const std::string& name)
    : m_handle(H5Dopen2(group, name.c_str(), H5P_DEFAULT)), m_type(H5Dget_type(m_handle)),
      m_creation(H5Dget_create_plist(m_handle)) {
    const Handle space(H5Dget_space(m_handle));
    m_extent.resize(static_cast<std::size_t>(check(H5Sget_simple_extent_ndims(space))));
    check(H5Sget_simple_extent_dims(space, m_extent.data(), nullptr));
    if (std::ranges::any_of(m_extent, [](hsize_t length) { return length > limits::rows; })) {
        throw LibraryError(fmt::format("dataset '{}' has more than the limit of {} rows", name, limits::rows));
    }
    m_fields = fieldsOf(m_type, {m_extent.begin() + (hasRows() ? 1 : 0), m_extent.end()});
    if (m_fields.empty()) {
        throw LibraryError(fmt::format("dataset '{}' is a compound without members", name));
    }
    const std::string obstacle = findObstacle();
    for (Field& field : m_fields) {
        field.info.unreadableBecause = obstacle.empty() ? field.info.unreadableBecause : obstacle;
    }
}

std::string Dataset::findObstacle() const {
    if (!hasRows()) {
        return "it has no rows";
    }
    if (H5Pget_layout(m_creation) == H5D_VIRTUAL || H5Pget_external_count(m_creation) > 0) {
        return "its values are stored in other files";
    }
    if (const std::optional<std::string> filter = missingFilter(m_creation)) {
        return fmt::format("it needs the HDF5 filter {}, which is not installed", *filter);
    }
    return {};
}

std::size_t Dataset::rowBytes() const {
    return std::accumulate(m_extent.begin() + 1, m_extent.end(), valueBytes(), std::multiplies<std::size_t>());
}

bool Dataset::hasPointers() const {
    return std::ranges::any_of(m_fields, [](const Field& field) {
        // One that we do not understand may have them anywhere inside.
        const H5T_class_t kind = H5Tget_class(field.type);
        return field.info.isRagged || field.isVariableText() || kind == H5T_COMPOUND || kind == H5T_VLEN ||
               kind == H5T_ARRAY || kind == H5T_REFERENCE;
    });
}

std::optional<std::uint64_t> Dataset::offset() const {
    if (rows() == 0) {
        return 0;
    }
    // With a user block, H5Dget_offset does not report unallocated storage.
    if (H5Pget_layout(m_creation) != H5D_CONTIGUOUS || H5Dget_storage_size(m_handle) == 0) {
        return std::nullopt;
    }
    return H5Dget_offset(m_handle);
}

OpenedField Dataset::open(DataType type, Opening& opening) const {
    Dataset retyped = *this;
    retyped.m_fields.front().info.type = type;
    return retyped.openFields(opening).front();
}

std::vector<OpenedField> Dataset::openFields(Opening& opening) const {
    const std::optional<std::uint64_t> start = hasPointers() ? std::nullopt : offset();
    std::vector<OpenedField> opened;
    std::vector<Field> encoded;
    for (const Field& field : m_fields) {
        ColumnPtr& column = opened.emplace_back(OpenedField{field.info}).column;
        if (field.info.isReadable() && start && field.isPlain()) {
            const CellLayout layout{*start + field.offset, rows(), field.info.valuesPerRow(), rowBytes(),
                                    field.isBigEndian()};
            column = field.info.type == DataType::String ? mappedPaddedText(opening.file, layout, field.valueBytes())
                                                         : mappedNumbers(opening.file, layout, field.info.type);
        } else if (field.info.isReadable()) {
            encoded.push_back(field);
        }
    }
    const Table decoded = encoded.empty() ? Table() : openFromCache(encoded, opening);
    std::size_t next = 0;
    for (OpenedField& field : opened) {
        if (field.info.isReadable() && !field.column) {
            field = {decoded.info.columns[next], decoded.columns[next]};
            ++next;
        }
    }
    return opened;
}

Table Dataset::openFromCache(const std::vector<Field>& fields, Opening& opening) const {
    H5O_info_t object{};
    check(H5Oget_info2(m_handle, &object, H5O_INFO_BASIC));
    const Digest key = opening.fingerprint.with("hdf5").with(decoderVersion).with(object.addr).with(info().type);
    std::optional<std::vector<LoadedTable>> cached = findInCache(key);
    if (!cached) {
        TableInfo table{.rows = rows()};
        std::uint64_t leastRowBytes = 0;
        std::vector<FieldDecoder> decoders;
        for (const Field& field : fields) {
            table.columns.push_back(field.info);
            leastRowBytes += field.info.valuesPerRow() * std::min<std::size_t>(byteSize(field.info.type), 8);
            decoders.emplace_back(field, rowBytes());
        }
        CacheWriter entry(key, static_cast<std::uint64_t>(
                                   std::min(1e18, static_cast<double>(leastRowBytes) * static_cast<double>(rows()))));
        std::vector<ColumnAppender> appenders = entry.appenders(table.columns, rows());
        readRowBlocks(*this, opening, [&](const char* bytes, std::size_t count) {
            for (std::size_t index = 0; index < decoders.size(); ++index) {
                appenders[index].append(decoders[index].decode(bytes, count));
            }
        });
        opening.file->checkIntact();
        entry.addTable(std::move(table), appenders);
        withoutLibrary([&] { cached = entry.commit(); });
    }
    opening.checks.push_back(cached->front().table.checkIntact);
    return cached->front().table;
}

} // namespace milliard::hdf5
