#pragma once

#include "core/formats/hdf5/dataset.h"

namespace milliard::hdf5 {

/// Gets consecutive rows in the dataset's own type. Calls come in order and never overlap, but from any thread, and
/// perhaps without the library's lock.
using RowBlockConsumer = std::function<void(const char* bytes, std::size_t rows)>;

void readRowBlocks(const Dataset& dataset, const Opening& opening, const RowBlockConsumer& consume);

} // namespace milliard::hdf5
