#pragma once

#include "core/formats/parquet/wire.h"

#include <arrow/result.h>
#include <arrow/type_fwd.h>

#include <stdexcept>

namespace milliard::parquet {

/// To standard output.
void readFile(const std::string& path);
/// From standard input.
void writeFile(const std::string& path);

void send(const void* bytes, std::size_t count);
void receive(void* bytes, std::size_t count);

/// The Arrow type whose values lie in memory as those of `type` do.
std::shared_ptr<arrow::DataType> wireType(DataType type);

void check(const arrow::Status& status);

template <class T>
T valueOf(arrow::Result<T> result) {
    check(result.status());
    return std::move(result).ValueUnsafe();
}

} // namespace milliard::parquet
