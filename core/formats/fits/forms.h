#pragma once

#include "core/table/data_type.h"

#include <array>

namespace milliard::fits {

/// How a binary table stores one type of number.
struct NumberForm {
    DataType type;
    /// Of TFORM.
    char letter;
    /// The TZERO by which FITS, which has only unsigned bytes and signed wider integers, stores the others. Adding it
    /// flips the sign bit.
    double zero = 0;
};

inline constexpr std::array<NumberForm, 10> numberForms{{
    {DataType::UInt8, 'B'},
    {DataType::Int16, 'I'},
    {DataType::Int32, 'J'},
    {DataType::Int64, 'K'},
    {DataType::Float32, 'E'},
    {DataType::Float64, 'D'},
    {DataType::Int8, 'B', -0x1p7},
    {DataType::UInt16, 'I', 0x1p15},
    {DataType::UInt32, 'J', 0x1p31},
    {DataType::UInt64, 'K', 0x1p63},
}};

constexpr const NumberForm* findForm(char letter, double zero = 0) {
    for (const NumberForm& form : numberForms) {
        if (form.letter == letter && form.zero == zero) {
            return &form;
        }
    }
    return nullptr;
}

} // namespace milliard::fits
