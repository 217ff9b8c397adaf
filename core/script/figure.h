#pragma once

#include "core/document/document.h"

namespace milliard::script {

/// Views to be drawn into a file, which takes widgets.
struct Figure {
    /// The last stands for a table of one view's bins.
    enum class Format : std::uint8_t { Png, Pdf, Svg, Numbers };

    /// Several are tiled as in the window.
    std::vector<ViewId> views;
    std::filesystem::path file;
    Format format = Format::Png;
    /// In pixels, of which a page has 96 to the inch.
    int width = 900;
    int height = 600;
    /// How many pixels a PNG has for each that a screen would; 0 for as many as suit its size.
    double scale = 0;
    bool isDark = false;
    /// For the history.
    std::string line;

    /// Throws Error unless the suffix is a picture's.
    static Format formatOf(const std::filesystem::path& file);
};

/// A script that draws the view as it is now, with as little else as it can do without.
std::string scriptOfView(const Document& document, const ViewSettings& view, int width, int height);

} // namespace milliard::script
