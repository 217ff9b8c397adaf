#include "tests/fuzz/fuzzing.h"

#include <iterator>

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    constexpr std::string_view options[]{"",
                                         "",
                                         "",
                                         "",
                                         "separator=space&header-row=2",
                                         "header-row=0&type=col1=time",
                                         "decimal=comma&date-order=dmy&type=a=int8",
                                         "encoding=windows-1252"};
    milliard::test::openAndRead({reinterpret_cast<const char*>(data), size}, "Text",
                                options[size % std::size(options)]);
    return 0;
}
