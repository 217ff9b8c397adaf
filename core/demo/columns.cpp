#include "core/demo/columns.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace milliard::demo {
namespace {

using enum Stage;
using enum DemoColumn::Values;

constexpr auto allColumns = std::to_array<DemoColumn>({
    {"source_id", &Star::sourceId, Origin, "", "meta.id;meta.main", "Unique identifier of the synthetic star"},
    {"ra", &Star::ra, Everything, "deg", "pos.eq.ra;meta.main", "Right ascension (ICRS)", Longitude},
    {"dec", &Star::dec, Everything, "deg", "pos.eq.dec;meta.main", "Declination (ICRS)"},
    {"l", &Star::l, Stage::Place, "deg", "pos.galactic.lon", "Galactic longitude", Longitude},
    {"b", &Star::b, Stage::Place, "deg", "pos.galactic.lat", "Galactic latitude"},
    {"parallax", &Star::parallax, Everything, "mas", "pos.parallax.trig", "Measured parallax", SomeNull},
    {"pmra", &Star::pmra, Everything, "mas/yr", "pos.pm;pos.eq.ra",
     "Measured proper motion in right ascension, times cos(dec)", SomeNull},
    {"pmdec", &Star::pmdec, Everything, "mas/yr", "pos.pm;pos.eq.dec", "Measured proper motion in declination",
     SomeNull},
    {"g_mag", &Star::gMag, Magnitude, "mag", "phot.mag;em.opt", "Apparent G magnitude"},
    {"bp_rp", &Star::bpRp, Everything, "mag", "phot.color;em.opt.B;em.opt.R", "Measured BP - RP colour", SomeNull},
    {"x", &Star::x, Everything, "kpc", "pos.cartesian.x", "True galactocentric position, towards l = 0"},
    {"y", &Star::y, Everything, "kpc", "pos.cartesian.y", "True galactocentric position, towards l = 90"},
    {"z", &Star::z, Everything, "kpc", "pos.cartesian.z", "True galactocentric position, towards b = 90"},
    {"vx", &Star::vx, Everything, "km/s", "phys.veloc;pos.cartesian.x", "True galactocentric velocity along x"},
    {"vy", &Star::vy, Everything, "km/s", "phys.veloc;pos.cartesian.y", "True galactocentric velocity along y"},
    {"vz", &Star::vz, Everything, "km/s", "phys.veloc;pos.cartesian.z", "True galactocentric velocity along z"},
    {"E", &Star::energy, Everything, "km2/s2", "phys.energy", "Orbital energy per unit mass"},
    {"Lz", &Star::lz, Everything, "kpc.km/s", "phys.angMomentum", "Angular momentum about z per unit mass"},
    {"component", &Star::component, Origin, "", "meta.code.class", "The population that the star was drawn from"},
});

const DemoColumn& columnNamed(std::string_view name) {
    std::vector<std::string_view> names;
    for (const DemoColumn& column : allColumns) {
        if (equalIgnoringCase(column.name, name)) {
            return column;
        }
        names.push_back(column.name);
    }
    fail("the demo has no column '{}'; it has {}", name, fmt::join(names, ", "));
}

template <class Stored, class Held>
void copyMember(std::span<const Star> stars, Held Star::* member, bool isLongitude, void* array) {
    auto* next = static_cast<Stored*>(array);
    for (const Star& star : stars) {
        *next = static_cast<Stored>(star.*member);
        if constexpr (std::is_floating_point_v<Stored>) {
            // Rounding can carry a longitude up to 360.
            if (isLongitude && *next == 360) {
                *next = std::nextafter(*next, Stored{0});
            }
        }
        ++next;
    }
}

} // namespace

ColumnInfo DemoColumn::info(bool float32) const {
    const DataType held = std::visit([]<class T>(T Star::*) { return dataTypeOf<T>(); }, member);
    return {.name = std::string(name),
            .type = float32 && isFloat(held) ? DataType::Float32 : held,
            .unit = std::string(unit),
            .ucd = std::string(ucd),
            .description = std::string(description),
            .mayHoldNulls = values == SomeNull};
}

void DemoColumn::extract(std::span<const Star> stars, DataType type, void* array) const {
    if (type == DataType::Float32) {
        copyMember<float>(stars, std::get<double Star::*>(member), values == Longitude, array);
    } else {
        std::visit([&]<class T>(T Star::* held) { copyMember<T>(stars, held, values == Longitude, array); }, member);
    }
}

std::vector<DemoColumn> chooseColumns(std::span<const std::string> names) {
    if (names.empty()) {
        return {allColumns.begin(), allColumns.end()};
    }
    std::vector<DemoColumn> chosen;
    for (const std::string& name : names) {
        const DemoColumn& column = columnNamed(name);
        if (std::ranges::count(chosen, column.name, &DemoColumn::name) > 0) {
            fail("the demo's column '{}' is asked for twice", column.name);
        }
        chosen.push_back(column);
    }
    return chosen;
}

} // namespace milliard::demo
