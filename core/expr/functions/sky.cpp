// Functions of positions on the sky, all in degrees.

#include "core/base/error.h"
#include "core/expr/conversion.h"
#include "core/expr/function.h"
#include "core/sky/frames.h"
#include "core/sky/sexagesimal.h"
#include "core/sky/sphere.h"

namespace milliard {
namespace {

Function sexagesimal(const std::string& name, std::string help, double degreesPerUnit) {
    const Kernel kernel = [degreesPerUnit](std::span<const Chunk> inputs, ChunkBuffer& output) {
        const std::span<double> degrees = output.values<double>(inputs[0].size);
        for (std::size_t row = 0; row < degrees.size(); ++row) {
            const std::string_view text = inputs[0].isNull(row) ? "" : inputs[0].values<std::string_view>()[row];
            degrees[row] = degreesPerUnit * parseSexagesimal(text).value_or(nullNumber);
        }
        return Chunk::of(degrees);
    };
    return {name, 1, 1, name + "(text)", std::move(help), [=](const Arguments& a) {
                return kernelStep(name, DataType::Float64, {requireText(a[0])}, kernel);
            }};
}

/// `ofRow(values)` gets a row's `Count` arguments, of which the first two are a position on the sky.
template <std::size_t Count, class OfRow>
Function ofPosition(const std::string& name, const std::string& arguments, std::string help, OfRow ofRow) {
    const Kernel kernel = [ofRow](std::span<const Chunk> inputs, ChunkBuffer& output) {
        const std::span<double> results = output.values<double>(inputs[0].size);
        std::array<double, Count> values{};
        for (std::size_t row = 0; row < results.size(); ++row) {
            std::ranges::transform(inputs, values.begin(),
                                   [row](const Chunk& input) { return input.values<double>()[row]; });
            results[row] = isOnSky({values[0], values[1]}) ? ofRow(values) : nullNumber;
        }
        return Chunk::of(results);
    };
    return {name, Count, Count, name + "(" + arguments + ")", std::move(help), [=](Arguments steps) {
                std::ranges::transform(steps, steps.begin(), toFloat64);
                return kernelStep(name, DataType::Float64, std::move(steps), kernel);
            }};
}

void addFrame(std::vector<Function>& functions, const std::array<std::string, 2>& names, const std::string& arguments,
              const std::string& what, Vector3 (*turn)(const Vector3&)) {
    for (const bool isLatitude : {false, true}) {
        functions.push_back(ofPosition<2>(
            names[isLatitude ? 1 : 0], arguments, fmt::format("the {} {}", isLatitude ? "latitude" : "longitude", what),
            [=](const std::array<double, 2>& from) {
                const SkyPosition turned = skyPosition(turn(unitVector({from[0], from[1]})));
                return isLatitude ? turned.latitude : turned.longitude;
            }));
    }
}

Function atEpoch(const std::string& name, const std::string& what, double SkyPosition::* coordinate) {
    return ofPosition<5>(name, "ra, dec, pmra, pmdec, years",
                         fmt::format("the {} after so many years; a null motion (mas/yr) counts as none", what),
                         [coordinate](const std::array<double, 5>& row) {
                             const bool moves = !std::isunordered(row[2], row[3]);
                             return moved({row[0], row[1]}, moves ? row[2] : 0, moves ? row[3] : 0, row[4]).*coordinate;
                         });
}

} // namespace

std::vector<Function> skyFunctions() {
    std::vector<Function> functions{
        sexagesimal("hms", "degrees, from hours such as '12:30:49.4'", 15),
        sexagesimal("dms", "degrees, from an angle such as '-00 30 15'", 1),
        ofPosition<4>("separation", "ra1, dec1, ra2, dec2", "the angle between two positions, in degrees",
                      [](const std::array<double, 4>& row) { return separation({row[0], row[1]}, {row[2], row[3]}); }),
        atEpoch("moved_ra", "right ascension", &SkyPosition::longitude),
        atEpoch("moved_dec", "declination", &SkyPosition::latitude),
    };
    addFrame(functions, {"gal_l", "gal_b"}, "ra, dec", "in galactic coordinates", galacticFromEquatorial);
    addFrame(functions, {"ecl_lon", "ecl_lat"}, "ra, dec", "on the mean ecliptic of J2000", eclipticFromEquatorial);
    addFrame(functions, {"fk4_ra", "fk4_dec"}, "ra, dec", "in FK4, B1950", fk4FromEquatorial);
    addFrame(functions, {"ra_from_gal", "dec_from_gal"}, "l, b", "in ICRS, from galactic coordinates",
             equatorialFromGalactic);
    addFrame(functions, {"ra_from_ecl", "dec_from_ecl"}, "lon, lat", "in ICRS, from ecliptic coordinates",
             equatorialFromEcliptic);
    addFrame(functions, {"ra_from_fk4", "dec_from_fk4"}, "ra, dec", "in ICRS, from FK4, B1950", equatorialFromFk4);
    return functions;
}

} // namespace milliard
