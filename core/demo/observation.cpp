#include "core/demo/observation.h"

#include "core/demo/dynamics.h"
#include "core/sky/frames.h"
#include "core/sky/sphere.h"
#include "core/table/chunk.h"

namespace milliard::demo {
namespace {

void setOrbit(Star& star, const Vector3& position, const Vector3& velocity) {
    star.x = position.x;
    star.y = position.y;
    star.z = position.z;
    star.vx = velocity.x;
    star.vy = velocity.y;
    star.vz = velocity.z;
    star.energy = dot(velocity, velocity) / 2 + potential(position);
    star.lz = cross(position, velocity).z;
}

void setAstrometry(Star& star, const Vector3& galacticDirection, const Vector3& velocity) {
    const Vector3 direction = equatorialFromGalactic(galacticDirection);
    const SkyPosition equatorial = skyPosition(direction);
    const auto [east, north] = tangentPlane(direction);
    const Vector3 properMotion =
        1 / (speedPerProperMotion * star.distance) * equatorialFromGalactic(velocity - sunVelocity);
    star.ra = equatorial.longitude;
    star.dec = equatorial.latitude;
    star.parallax = 1 / star.distance;
    star.pmra = dot(properMotion, east);
    star.pmdec = dot(properMotion, north);
}

/// Errors grow towards the faint end, and so does the chance that a measurement fails.
void addErrors(Star& star) {
    Random& random = star.random;
    const double faintness = std::exp(0.7 * (star.gMag - faintestMagnitude));
    star.parallax += (0.015 + 0.3 * faintness) * random.normal();
    star.pmra += (0.02 + 0.45 * faintness) * random.normal();
    star.pmdec += (0.02 + 0.4 * faintness) * random.normal();
    star.bpRp += (0.004 + 0.09 * faintness) * random.normal();
    if (random.chance(0.002 + 0.25 * square(faintness))) {
        star.parallax = star.pmra = star.pmdec = nullNumber;
    }
    if (random.chance(0.003 + 0.06 * faintness)) {
        star.bpRp = nullNumber;
    }
}

} // namespace

void observe(Stars stars, const Population& population, CellChoice cell, Stage last) {
    if (last >= Stage::Place) {
        population.distribution->place(stars, cell);
    }
    if (last >= Stage::Magnitude) {
        population.isochrones.drawPhotometry(stars);
    }
    if (last == Stage::Everything) {
        for (Star* star : stars) {
            const Vector3 direction = unitVector({star->l, star->b});
            const Vector3 position = sunPosition + star->distance * direction;
            const Vector3 velocity = population.distribution->velocity(position, star->random);
            setOrbit(*star, position, velocity);
            setAstrometry(*star, direction, velocity);
            addErrors(*star);
        }
    }
}

} // namespace milliard::demo
