#include "core/formats/hdf5/types.h"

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

std::optional<DataType> dataTypeFor(const Handle& stored) {
    switch (H5Tget_class(stored)) {
    case H5T_INTEGER:
        return integerTypeFor(stored);
    case H5T_FLOAT:
        return H5Tget_size(stored) <= sizeof(float) ? DataType::Float32 : DataType::Float64;
    case H5T_STRING:
        return DataType::String;
    case H5T_ENUM:
        return H5Tequal(stored, boolType()) > 0 ? DataType::Bool : integerTypeFor(Handle(H5Tget_super(stored)));
    default:
        return std::nullopt;
    }
}

bool isPlainNumber(const Handle& stored, DataType type) {
    if (H5Tget_class(stored) == H5T_ENUM) {
        return H5Tget_size(stored) == byteSize(type);
    }
    const Handle plain = memoryType(type);
    check(H5Tset_order(plain, H5Tget_order(stored) == H5T_ORDER_BE ? H5T_ORDER_BE : H5T_ORDER_LE));
    return H5Tequal(stored, plain) > 0;
}

} // namespace milliard::hdf5
