#include "core/formats/fits/library.h"

#include "core/base/error.h"

#include <array>

namespace milliard::fits {

void FileCloser::operator()(fitsfile* file) const {
    int ignored = 0;
    fits_close_file(file, &ignored);
}

void check(int status, const std::string& context) {
    if (status == 0) {
        return;
    }
    std::array<char, FLEN_STATUS> cause{};
    fits_get_errstatus(status, cause.data());
    fail("{}: {}", context, cause.data());
}

} // namespace milliard::fits
