#include "widgets/look/colour_maps.h"

#include "widgets/look/theme.h"

namespace milliard {

Ramp ColourMap::ramp(Interval part) const {
    Ramp colours(rampSize);
    for (int index = 0; index < rampSize; ++index) {
        const double place = part.at(index / (rampSize - 1.0)) * static_cast<double>(stops.size() - 1);
        const std::size_t below = std::min(static_cast<std::size_t>(place), stops.size() - 2);
        colours[index] = mixed(stops[below], stops[below + 1], place - static_cast<double>(below)).rgb();
    }
    return colours;
}

std::span<const ColourMap> colourMaps() {
    // Samples of published maps: magma, viridis and plasma by Smith, van der Walt and Firing (CC0), cividis by Nuñez,
    // Anderton and Renslow, and Moreland's cool-warm.
    static const std::vector<ColourMap> maps{
        {"magma",
         {0x000004, 0x0a0822, 0x1d1147, 0x36106b, 0x51127c, 0x6a1c81, 0x832681, 0x9c2e7f, 0xb73779, 0xd0416f, 0xe75263,
          0xf56b5c, 0xfc8961, 0xfea772, 0xfec488, 0xfde2a3, 0xfcfdbf}},
        {"viridis",
         {0x440154, 0x48186a, 0x472d7b, 0x424086, 0x3b528b, 0x33638d, 0x2c728e, 0x26828e, 0x21918c, 0x1fa088, 0x28ae80,
          0x3fbc73, 0x5ec962, 0x84d44b, 0xaddc30, 0xd8e219, 0xfde725}},
        {"plasma",
         {0x0d0887, 0x310597, 0x4c02a1, 0x6600a7, 0x7e03a8, 0x9511a1, 0xaa2395, 0xbc3587, 0xcc4778, 0xda5a6a, 0xe66c5c,
          0xf0804e, 0xf89540, 0xfdac33, 0xfdc527, 0xf8df25, 0xf0f921}},
        {"cividis",
         {0x00224e, 0x002e6a, 0x1a386f, 0x32436d, 0x434e6c, 0x535a6d, 0x61656f, 0x6f7073, 0x7d7c78, 0x8c8878, 0x9b9476,
          0xaba072, 0xbcae6c, 0xcdbb63, 0xdec958, 0xf0d846, 0xfee838}},
        {"grey", {0x000000, 0x3b3b3b, 0x777777, 0xb9b9b9, 0xffffff}},
        {"cool-warm",
         {0x3b4cc0, 0x4e68d8, 0x6282ea, 0x779af7, 0x8db0fe, 0xa3c2fe, 0xb9d0f9, 0xccd9ed, 0xdddcdc, 0xecd3c5, 0xf5c4ac,
          0xf7b093, 0xf4987a, 0xeb7d62, 0xdd5f4b, 0xca3b37, 0xb40426},
         true},
    };
    return maps;
}

const ColourMap& colourMapNamed(std::string_view name) {
    const auto found = std::ranges::find(colourMaps(), name, &ColourMap::name);
    return found == colourMaps().end() ? colourMaps().front() : *found;
}

Ramp rampThrough(const std::vector<QColor>& colours) {
    ColourMap map;
    std::ranges::transform(colours, std::back_inserter(map.stops), &QColor::rgb);
    return map.ramp();
}

} // namespace milliard
