#include "core/formats/hdf5/dataset_changes.h"

#include "core/formats/hdf5/types.h"

namespace milliard::hdf5 {
namespace {

struct Extent {
    explicit Extent(const Handle& dataset) {
        const Handle space(H5Dget_space(dataset));
        present.resize(static_cast<std::size_t>(check(H5Sget_simple_extent_ndims(space))));
        most.resize(present.size());
        check(H5Sget_simple_extent_dims(space, present.data(), most.data()));
    }

    Handle withRows(hsize_t rows) const {
        std::vector<hsize_t> extent = present;
        extent[0] = rows;
        return Handle(H5Screate_simple(static_cast<int>(extent.size()), extent.data(), nullptr));
    }

    Handle selectRows(const Handle& dataset, hsize_t first, hsize_t rows) const {
        Handle space(H5Dget_space(dataset));
        std::vector<hsize_t> start(present.size());
        std::vector<hsize_t> count = present;
        start[0] = first;
        count[0] = rows;
        check(H5Sselect_hyperslab(space, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
        return space;
    }

    std::vector<hsize_t> present;
    std::vector<hsize_t> most;
};

/// Reads values into a buffer, writes them from there, and frees any strings that the library allocated.
template <class Read, class Write>
void pass(const Handle& type, const Handle& space, const Read& read, const Write& write) {
    std::vector<std::byte> buffer(
        static_cast<std::size_t>(check(H5Sget_simple_extent_npoints(space))) * H5Tget_size(type) + 1);
    check(read(buffer.data()));
    const herr_t status = write(buffer.data());
    H5Dvlen_reclaim(type, space, H5P_DEFAULT, buffer.data());
    check(status);
}

void copyAttributes(const Handle& from, const Handle& to) {
    for (const std::string& name : attributeNames(from)) {
        const Handle attribute(H5Aopen(from, name.c_str(), H5P_DEFAULT));
        const Handle type(H5Aget_type(attribute));
        const Handle space(H5Aget_space(attribute));
        const Handle copy(H5Acreate2(to, name.c_str(), type, space, H5P_DEFAULT, H5P_DEFAULT));
        pass(
            type, space, [&](void* buffer) { return H5Aread(attribute, type, buffer); },
            [&](const void* buffer) { return H5Awrite(copy, type, buffer); });
    }
}

Handle typeOfMember(const Handle& records, const std::string& member) {
    return Handle(
        H5Tget_member_type(records, static_cast<unsigned>(check(H5Tget_member_index(records, member.c_str())))));
}

/// A record of this one member, or without a name the type itself.
Handle asMember(const Handle& type, const std::string& member) {
    if (member.empty()) {
        return type;
    }
    Handle record(H5Tcreate(H5T_COMPOUND, H5Tget_size(type)));
    check(H5Tinsert(record, member.c_str(), 0, type));
    return record;
}

} // namespace

void resizeDataset(const Handle& group, const std::string& name, hsize_t rows) {
    const Handle old = openMember(group, name);
    const Handle creation(H5Dget_create_plist(old));
    Extent extent(old);
    if (H5Pget_layout(creation) == H5D_CHUNKED && rows <= extent.most[0]) {
        extent.present[0] = rows;
        check(H5Dset_extent(old, extent.present.data()));
        if (H5Aexists(old, "NROWS") > 0) {
            check(H5Awrite(Handle(H5Aopen(old, "NROWS", H5P_DEFAULT)), H5T_NATIVE_HSIZE, &rows));
        }
        return;
    }
    const Handle type(H5Dget_type(old));
    const Handle resized(H5Dcreate_anon(group, type, extent.withRows(rows), creation, H5P_DEFAULT));
    const auto rowBytes =
        static_cast<hsize_t>(check(H5Sget_simple_extent_npoints(extent.withRows(1)))) * H5Tget_size(type);
    const hsize_t rowsAtOnce = (hsize_t{16} << 20) / (rowBytes + 1) + 1;
    for (hsize_t first = 0, end = std::min(rows, extent.present[0]); first < end; first += rowsAtOnce) {
        const hsize_t count = std::min(rowsAtOnce, end - first);
        const Handle inMemory = extent.withRows(count);
        pass(
            type, inMemory,
            [&](void* buffer) {
                return H5Dread(old, type, inMemory, extent.selectRows(old, first, count), H5P_DEFAULT, buffer);
            },
            [&](const void* buffer) {
                return H5Dwrite(resized, type, inMemory, extent.selectRows(resized, first, count), H5P_DEFAULT, buffer);
            });
    }
    copyAttributes(old, resized);
    check(H5Ldelete(group, name.c_str(), H5P_DEFAULT));
    check(H5Olink(resized, group, name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
}

void writeValues(const Handle& dataset, const std::string& member, std::int64_t firstRow, const Chunk& values) {
    const Handle whole(H5Dget_type(dataset));
    const Handle stored = member.empty() ? whole : typeOfMember(whole, member);
    const bool isText = values.type == DataType::String;
    const Handle type = isText ? stored : memoryType(values.type);
    const std::size_t width = H5Tget_size(type);

    std::string bytes(values.size * width, '\0');
    std::vector<std::string> texts(isText ? values.size : 0);
    for (std::size_t row = 0; row < values.size; ++row) {
        if (isText) {
            texts[row] = values.isNull(row) ? "" : values.values<std::string_view>()[row];
            const char* pointer = texts[row].c_str();
            (H5Tis_variable_str(type) > 0 ? std::string_view(reinterpret_cast<const char*>(&pointer), width)
                                          : texts[row])
                .copy(&bytes[row * width], width);
        } else if (isFloat(values.type) || !values.isNull(row)) {
            std::copy_n(static_cast<const char*>(values.part(row, 1).data), width, &bytes[row * width]);
        }
    }

    const Extent extent(dataset);
    check(H5Dwrite(dataset, asMember(type, member), extent.withRows(values.size),
                   extent.selectRows(dataset, static_cast<hsize_t>(firstRow), values.size), H5P_DEFAULT, bytes.data()));
}

void writeNans(const Handle& dataset, const std::string& member, std::int64_t firstRow, const Progress& progress) {
    const Handle whole(H5Dget_type(dataset));
    const Handle cell = member.empty() ? whole : typeOfMember(whole, member);
    if (H5Tget_class(H5Tget_class(cell) == H5T_ARRAY ? Handle(H5Tget_super(cell)) : cell) != H5T_FLOAT) {
        return;
    }
    // With all its bits set, a float of any size and byte order is NaN.
    const Extent extent(dataset);
    const Handle oneRow = extent.withRows(1);
    const std::string nans(static_cast<std::size_t>(check(H5Sget_simple_extent_npoints(oneRow))) * H5Tget_size(cell),
                           '\xff');
    const Handle inMemory = asMember(cell, member);
    for (auto row = static_cast<hsize_t>(firstRow); row < extent.present[0]; ++row) {
        progress.throwIfCancelled();
        check(H5Dwrite(dataset, inMemory, oneRow, extent.selectRows(dataset, row, 1), H5P_DEFAULT, nans.data()));
    }
}

} // namespace milliard::hdf5
