#include "core/formats/hdf5/dataset.h"

#include "core/base/limits.h"
#include "core/formats/hdf5/types.h"
#include "core/table/column_cache.h"

#include <algorithm>
#include <array>

namespace milliard::hdf5 {
namespace {

/// Part of the cache's keys: raise it when a dataset would be decoded differently.
constexpr int decoderVersion = 1;

constexpr std::size_t usualBlockBytes = std::size_t{8} << 20;
constexpr std::size_t largestBlockBytes = std::size_t{256} << 20;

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
    if (hasRows()) {
        m_info.shape.assign(m_extent.begin() + 1, m_extent.end());
    }
    m_info.type = dataTypeFor(m_type).value_or(DataType::Float64);
    m_info.mayHoldNulls = isFloat(m_info.type) || (m_info.type == DataType::String && !isVariableText());
    m_info.unreadableBecause = findObstacle();
}

std::string Dataset::findObstacle() const {
    if (!hasRows()) {
        return "it has no rows";
    }
    if (!dataTypeFor(m_type)) {
        return "its HDF5 type is not a number, a bool or a string";
    }
    auto cellBytes = static_cast<double>(std::max(valueBytes(), byteSize(m_info.type)));
    for (const std::int64_t length : m_info.shape) {
        cellBytes *= static_cast<double>(length);
    }
    if (cellBytes == 0 || cellBytes > limits::cellBytes) {
        return fmt::format("its cells are empty or larger than {} MiB", limits::cellBytes >> 20);
    }
    const H5D_layout_t layout = H5Pget_layout(m_creation);
    if (layout == H5D_VIRTUAL || H5Pget_external_count(m_creation) > 0) {
        return "its values are stored in other files";
    }
    if (layout == H5D_CONTIGUOUS && !offset()) {
        return "its values were never written";
    }
    if (const std::optional<std::string> filter = missingFilter(m_creation)) {
        return fmt::format("it needs the HDF5 filter {}, which is not installed", *filter);
    }
    return {};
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

ColumnPtr Dataset::open(DataType type, Opening& opening) const {
    if (const std::optional<std::uint64_t> start = offset()) {
        CellLayout layout{*start, rows(), m_info.valuesPerRow()};
        if (type == DataType::String && !isVariableText()) {
            return mappedPaddedText(opening.file, layout, valueBytes());
        }
        if (type != DataType::String && isPlainNumber(m_type, m_info.type)) {
            layout.bigEndian = H5Tget_order(m_type) == H5T_ORDER_BE;
            return mappedNumbers(opening.file, layout, type);
        }
    }
    return openFromCache(type, opening);
}

ColumnPtr Dataset::openFromCache(DataType type, Opening& opening) const {
    H5O_info_t object{};
    check(H5Oget_info2(m_handle, &object, H5O_INFO_BASIC));
    const Digest key = opening.file->fingerprint().with("hdf5").with(decoderVersion).with(object.addr).with(type);
    std::optional<LoadedTable> cached = findInCache(key);
    if (!cached) {
        CacheContents contents{rows(), {m_info}, {0}};
        contents.columns[0].type = type;
        const double measuring = type == DataType::String ? 0.5 : 0;
        if (type == DataType::String) {
            readInBlocks([&](const Chunk& block) { contents.textBytes[0] += textBytesOf(block); },
                         opening.progress.part(0, measuring));
        }
        CacheWriter entry(key, std::move(contents));
        ColumnWriter writer = entry.column(0);
        readInBlocks([&](const Chunk& block) { writer.append(block); }, opening.progress.part(measuring, 1));
        writer.flush();
        opening.file->checkIntact();
        cached = entry.commit();
    }
    opening.cacheChecks.push_back(cached->table.checkIntact);
    return cached->table.columns.front();
}

void Dataset::readInBlocks(const BlockConsumer& consume, const Progress& progress) const {
    // Blocks end where the file's chunks do, so that none is inflated twice.
    std::array<hsize_t, H5S_MAX_RANK> chunk{1};
    if (H5Pget_layout(m_creation) == H5D_CHUNKED) {
        check(H5Pget_chunk(m_creation, H5S_MAX_RANK, chunk.data()));
    }
    const hsize_t chunkRows = std::max<hsize_t>(chunk[0], 1);
    const std::size_t rowBytes = m_info.valuesPerRow() * std::max(valueBytes(), byteSize(m_info.type));
    const hsize_t blockRows = std::min((usualBlockBytes / rowBytes / chunkRows + 1) * chunkRows, //
                                       hsize_t{largestBlockBytes / rowBytes});

    const Handle fileSpace(H5Dget_space(m_handle));
    std::vector<hsize_t> start(m_extent.size());
    std::vector<hsize_t> size = m_extent;
    ChunkBuffer buffer;
    for (; start[0] < m_extent[0]; start[0] += blockRows) {
        progress.report(static_cast<double>(start[0]) / static_cast<double>(m_extent[0]));
        size[0] = std::min(blockRows, m_extent[0] - start[0]);
        check(H5Sselect_hyperslab(fileSpace, H5S_SELECT_SET, start.data(), nullptr, size.data(), nullptr));
        const Handle memorySpace(H5Screate_simple(static_cast<int>(size.size()), size.data(), nullptr));
        const std::size_t count = size[0] * m_info.valuesPerRow();
        if (m_info.type == DataType::String) {
            consume(readText(memorySpace, fileSpace, count, buffer));
        } else {
            void* values = buffer.values<std::byte>(count * byteSize(m_info.type)).data();
            check(H5Dread(m_handle, memoryType(m_info.type), memorySpace, fileSpace, H5P_DEFAULT, values));
            consume({m_info.type, count, values});
        }
    }
}

Chunk Dataset::readText(const Handle& memorySpace, const Handle& fileSpace, std::size_t count,
                        ChunkBuffer& buffer) const {
    const std::span<std::string_view> texts = buffer.values<std::string_view>(count);
    if (isVariableText()) {
        std::vector<char*> allocated(count);
        void* pointers = static_cast<void*>(allocated.data());
        check(H5Dread(m_handle, m_type, memorySpace, fileSpace, H5P_DEFAULT, pointers));
        std::ranges::transform(allocated, texts.begin(),
                               [&](const char* text) { return buffer.keep(text != nullptr ? text : ""); });
        H5Dvlen_reclaim(m_type, memorySpace, H5P_DEFAULT, pointers);
        return Chunk::of(texts);
    }
    const std::size_t width = valueBytes();
    std::string padded(count * width, '\0');
    check(H5Dread(m_handle, m_type, memorySpace, fileSpace, H5P_DEFAULT, padded.data()));
    const std::span<std::uint8_t> nulls = buffer.nulls(count);
    for (std::size_t index = 0; index < count; ++index) {
        texts[index] = buffer.keep(withoutPadding({padded.data() + index * width, width}));
        nulls[index] = texts[index].empty();
    }
    return Chunk::of(texts, nulls.data());
}

} // namespace milliard::hdf5
