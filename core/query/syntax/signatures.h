#pragma once

#include "core/query/syntax/tree.h"

namespace milliard::adql {

/// A function of ADQL. Completion comes from these entries too.
struct Signature {
    std::string_view name;
    /// Lists of arguments, parted by `|`: `n` is a number, `t` text, `g` a geometry and `v` any value. What follows a
    /// `*` may be repeated, and a leading `s` allows a coordinate system.
    std::string_view forms;
    Sort result;
    std::string_view usage;
    /// The function of our expressions that does the same, if there is one.
    std::string_view native;

    bool accepts(std::span<const Term> arguments) const;
    /// Whether the first of these arguments names a coordinate system.
    bool hasSystem(std::span<const Term> arguments) const;
};

std::span<const Signature> allSignatures();
/// By its name in capitals; null if there is none.
const Signature* findSignature(std::string_view name);

inline bool suits(Sort sort, Sort needed) {
    return sort == needed ||
           (sort != Sort::Condition && needed != Sort::Condition && (sort == Sort::Unknown || needed == Sort::Unknown));
}

} // namespace milliard::adql
