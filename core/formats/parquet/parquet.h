#pragma once

#include "core/formats/format.h"

// Parquet goes through the program milliard-parquet, because Arrow's libraries cannot share a process with ours.
namespace milliard::parquet {

std::shared_ptr<const Reader> makeReader();
std::shared_ptr<const Writer> makeWriter();

} // namespace milliard::parquet
