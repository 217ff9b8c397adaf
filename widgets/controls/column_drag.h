#pragma once

#include "core/expr/expression.h"
#include "widgets/look/wording.h"

#include <QMimeData>

namespace milliard {

inline constexpr auto columnMimeType = "application/x-milliard-column";

/// A drag carries only the column's name, as an expression spells it.
inline QMimeData* columnMimeData(std::string_view name) {
    auto* data = new QMimeData;
    data->setText(qt(quotedName(name)));
    data->setData(columnMimeType, {});
    return data;
}

} // namespace milliard
