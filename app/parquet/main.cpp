// milliard-parquet read|write FILE: Milliard runs it, and speaks with it as core/formats/parquet/wire.h says.

#include "app/parquet/commands.h"

#include <arrow/util/io_util.h>

#include <cstdio>

namespace milliard::parquet {

void send(const void* bytes, std::size_t count) {
    if (count > 0 && std::fwrite(bytes, 1, count, stdout) != count) {
        throw std::runtime_error("Milliard has stopped reading");
    }
}

void receive(void* bytes, std::size_t count) {
    if (count > 0 && std::fread(bytes, 1, count, stdin) != count) {
        throw std::runtime_error("Milliard has stopped writing");
    }
}

std::shared_ptr<arrow::DataType> wireType(DataType type) {
    // In the order of DataType.
    const std::shared_ptr<arrow::DataType> types[]{
        arrow::uint8(),   arrow::int8(),         arrow::int16(),  arrow::int32(),  arrow::int64(),
        arrow::uint8(),   arrow::uint16(),       arrow::uint32(), arrow::uint64(), arrow::float32(),
        arrow::float64(), arrow::large_binary(), arrow::int64()};
    return types[static_cast<std::size_t>(type)];
}

void check(const arrow::Status& status) {
    if (const int number = arrow::internal::ErrnoFromStatus(status); number != 0) {
        throw std::runtime_error(std::generic_category().message(number));
    }
    if (!status.ok()) {
        throw std::runtime_error(status.message());
    }
}

} // namespace milliard::parquet

int main(int argc, char** argv) {
    const std::string command = argc == 3 ? argv[1] : "";
    if (command != "read" && command != "write") {
        std::fputs("milliard-parquet is run by Milliard, to read and write Parquet files.\n", stderr);
        return 2;
    }
    try {
        command == "read" ? milliard::parquet::readFile(argv[2]) : milliard::parquet::writeFile(argv[2]);
        return std::fflush(stdout) == 0 ? 0 : 1;
    } catch (const std::exception& error) {
        // Parquet's own errors quote those of the system at their end.
        const std::string_view text = error.what();
        const std::size_t number = text.rfind("[errno ");
        std::fputs(error.what() + (number == std::string_view::npos ? 0 : text.find("] ", number) + 2), stderr);
        return 1;
    }
}
