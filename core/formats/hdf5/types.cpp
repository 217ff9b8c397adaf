#include "core/formats/hdf5/types.h"

#include "core/base/limits.h"

#include <array>
#include <bit>

namespace milliard::hdf5 {
namespace {

Handle boolType() {
    Handle type(H5Tenum_create(H5T_NATIVE_INT8));
    constexpr std::int8_t no = 0;
    constexpr std::int8_t yes = 1;
    check(H5Tenum_insert(type, "FALSE", &no));
    check(H5Tenum_insert(type, "TRUE", &yes));
    return type;
}

std::optional<DataType> integerTypeFor(const Handle& stored) {
    using enum DataType;
    constexpr std::array signedTypes{Int8, Int16, Int32, Int64};
    constexpr std::array unsignedTypes{UInt8, UInt16, UInt32, UInt64};
    const auto width = static_cast<std::size_t>(std::bit_width(H5Tget_size(stored) - 1));
    if (width >= signedTypes.size()) {
        return std::nullopt;
    }
    return H5Tget_sign(stored) == H5T_SGN_NONE ? unsignedTypes.at(width) : signedTypes.at(width);
}

/// Of a type that is not made of others.
Field fieldOf(const Handle& type, ColumnInfo info, std::size_t offset) {
    const H5T_class_t kind = H5Tget_class(type);
    const std::size_t bytes = H5Tget_size(type);
    // Enumerations and bit fields are read as the integers that they are.
    const Handle number = kind == H5T_ENUM       ? Handle(H5Tget_super(type))
                          : kind == H5T_BITFIELD ? Handle(H5Tcopy(H5T_NATIVE_UINT64))
                                                 : type;
    if (kind == H5T_BITFIELD) {
        check(H5Tset_size(number, bytes));
        check(H5Tset_order(number, H5Tget_order(type) == H5T_ORDER_BE ? H5T_ORDER_BE : H5T_ORDER_LE));
    }
    std::optional<DataType> held;
    if (kind == H5T_FLOAT) {
        held = bytes <= sizeof(float) ? DataType::Float32 : DataType::Float64;
    } else if (kind == H5T_STRING && !info.isRagged) {
        held = DataType::String;
    } else if (H5Tget_class(number) == H5T_INTEGER) {
        // h5py stores a bool as an enumeration, and PyTables as a bit field.
        const bool isBool = bytes == 1 && (kind == H5T_BITFIELD || H5Tequal(type, boolType()) > 0);
        held = isBool ? DataType::Bool : integerTypeFor(number);
    }
    info.type = held.value_or(DataType::Float64);
    info.mayHoldNulls = isFloat(info.type) || info.isRagged || (kind == H5T_STRING && H5Tis_variable_str(type) <= 0);

    auto cellBytes = static_cast<double>(std::max(bytes, byteSize(info.type)));
    for (const std::int64_t length : info.shape) {
        cellBytes *= static_cast<double>(length);
    }
    if (!held) {
        info.unreadableBecause = "its HDF5 type is not a number, a bool or a string";
    } else if (cellBytes == 0 || cellBytes > limits::cellBytes) {
        info.unreadableBecause = fmt::format("its cells are empty or larger than {} MiB", limits::cellBytes >> 20);
    }
    return {std::move(info), number, offset};
}

void addFields(std::vector<Field>& fields, const Handle& type, ColumnInfo info, std::size_t offset, int depth) {
    constexpr int deepest = 16;
    const H5T_class_t kind = depth < deepest && !info.isRagged ? H5Tget_class(type) : H5T_NO_CLASS;
    if (kind == H5T_COMPOUND && !info.isArray()) {
        for (unsigned member = 0; member < static_cast<unsigned>(check(H5Tget_nmembers(type))); ++member) {
            const std::unique_ptr<char, decltype(&H5free_memory)> name(H5Tget_member_name(type, member), H5free_memory);
            addFields(fields, Handle(H5Tget_member_type(type, member)),
                      {info.name + (depth > 0 ? "." : "") + name.get()}, offset + H5Tget_member_offset(type, member),
                      depth + 1);
        }
    } else if (kind == H5T_ARRAY) {
        std::vector<hsize_t> axes(static_cast<std::size_t>(check(H5Tget_array_ndims(type))));
        check(H5Tget_array_dims2(type, axes.data()));
        info.shape.insert(info.shape.end(), axes.begin(), axes.end());
        addFields(fields, Handle(H5Tget_super(type)), info, offset, depth + 1);
    } else if (kind == H5T_VLEN && !info.isArray()) {
        info.shape = {1};
        info.isRagged = true;
        addFields(fields, Handle(H5Tget_super(type)), info, offset, depth + 1);
    } else {
        fields.push_back(fieldOf(type, std::move(info), offset));
    }
}

} // namespace

Handle memoryType(DataType type) {
    if (type == DataType::Bool) {
        return boolType();
    }
    if (isFloat(type)) {
        return Handle(H5Tcopy(type == DataType::Float32 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE));
    }
    const bool isSigned = visitType(type, []<class T>(T) { return std::is_signed_v<T>; });
    Handle integer(H5Tcopy(isSigned ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64));
    check(H5Tset_size(integer, byteSize(type)));
    return integer;
}

bool Field::isPlain() const {
    if (info.type == DataType::String) {
        return !isVariableText() && !info.isRagged;
    }
    const Handle plain = memoryType(info.type == DataType::Time   ? DataType::Int64
                                    : info.type == DataType::Bool ? DataType::UInt8
                                                                  : info.type);
    check(H5Tset_order(plain, isBigEndian() ? H5T_ORDER_BE : H5T_ORDER_LE));
    return !info.isRagged && (H5Tequal(type, plain) > 0 || (valueBytes() == 1 && H5Tget_precision(type) == 8));
}

std::vector<Field> fieldsOf(const Handle& type, const std::vector<std::int64_t>& shape) {
    std::vector<Field> fields;
    addFields(fields, type, {.shape = shape}, 0, 0);
    return fields;
}

} // namespace milliard::hdf5
