#pragma once

#include "core/table/table.h"

namespace milliard {

/// A column whose values lie in a mapping just as they are meant, so that others can read them there too.
class StoredNumbers : public Column {
public:
    struct Place {
        /// It need not be aligned.
        const char* firstRow = nullptr;
        /// In bytes from one row to the next.
        std::size_t stride = 0;
        bool isBigEndian = false;
    };

    virtual Place place() const = 0;
};

} // namespace milliard
