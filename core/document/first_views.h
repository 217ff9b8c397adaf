#pragma once

#include "core/document/view_settings.h"
#include "core/engine/engine.h"
#include "core/expr/scope.h"

namespace milliard {

/// Up to four views that are worth seeing unasked. Blocks while it samples columns; throws Error and Cancelled.
std::vector<ViewSettings> firstViews(Engine& engine, const TableRef& table, const Progress& progress,
                                     const std::vector<Definition>& virtualColumns = {});

/// An axis the way round that astronomers draw it: on a map, magnitudes and longitudes run backwards.
AxisSettings customaryAxis(const Scope& scope, const Expression& expression, const ViewKind& kind);

ViewSettings densityView(const Scope& scope, const Expression& x, const Expression& y);
ViewSettings histogramView(const Scope& scope, const Expression& x);
ViewSettings skyView(const Scope& scope, const Expression& longitude, const Expression& latitude);
/// Nothing unless some columns look like a position.
std::optional<ViewSettings> usualSkyView(const Scope& scope);
/// On the first of `axes`, or on all for a list.
ViewSettings customaryView(const Scope& scope, const ViewKind& kind, std::span<const Expression> axes);

/// What an opened table is first called: its file's stem, with the name that the source picks it by if it does.
std::string titleFor(const TableRef& table);

} // namespace milliard
