// Stands in for libFuzzer: it runs the target once on each file in a folder.

#include "tests/fuzz/fuzzing.h"

#include <filesystem>
#include <fstream>
#include <iostream>
#include <vector>

int main(int argc, char** argv) {
    int replayed = 0;
    for (const auto& entry : std::filesystem::directory_iterator(argc == 2 ? argv[1] : "")) {
        std::cout << entry.path().filename() << '\n' << std::flush;
        std::ifstream file(entry.path(), std::ios::binary);
        const std::vector<std::uint8_t> bytes(std::istreambuf_iterator<char>(file), {});
        replayed += 1 + LLVMFuzzerTestOneInput(bytes.data(), bytes.size());
    }
    return replayed > 0 ? 0 : 1;
}
