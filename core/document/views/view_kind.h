#pragma once

#include "core/expr/scope.h"

#include <algorithm>
#include <array>
#include <span>

namespace milliard {

class ViewReader;
struct ViewSettings;

/// What can be said of a kind of view without a screen.
struct ViewKind {
    enum class Colouring : std::uint8_t { None, Counts, Statistics, Anything };

    /// What a new view can start from.
    struct Start {
        const Scope& scope;
        /// Four numeric ones, the likeliest first.
        std::span<const Expression> columns;
        /// Null if there is none.
        const ViewSettings* current = nullptr;
    };

    /// Its verb in scripts and workspaces.
    std::string_view name;
    /// For people.
    std::string_view title;
    /// What the window calls its axes. A list of any number of equals has none.
    std::array<std::string_view, 3> captions;
    /// The axes from this one on may hold text.
    std::size_t firstTextAxis = SIZE_MAX;
    /// Its axes can be logarithmic, flipped or wrapped.
    bool hasScales = true;
    /// Magnitudes and longitudes start out flipped.
    bool flipsByCustom = false;
    bool takesLayers = false;
    Colouring colouring = Colouring::None;

    // Each is for what a kind does in its own way, and may be null.
    /// Without it, a new view shows the likeliest columns.
    ViewSettings (*suggest)(const Start& start) = nullptr;
    /// Without it, a script's line has the axes and the common options.
    void (*read)(ViewReader& reader) = nullptr;
    /// The options that `read` takes, each after a blank.
    std::string (*write)(const ViewSettings& view) = nullptr;
    /// Throws Error.
    void (*check)(const ViewSettings& view) = nullptr;

    bool isList() const { return captions[0].empty(); }
    std::size_t namedAxes() const { return captions.size() - std::ranges::count(captions, ""); }
};

namespace kinds {

extern const ViewKind density, histogram, sky, volume, corner, multiples, dashboard;
inline constexpr std::array all{&density, &histogram, &sky, &volume, &corner, &multiples, &dashboard};

} // namespace kinds
} // namespace milliard
