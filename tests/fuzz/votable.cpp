#include "tests/fuzz/fuzzing.h"

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    milliard::test::openAndRead({reinterpret_cast<const char*>(data), size}, "VOTable");
    return 0;
}
