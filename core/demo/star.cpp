#include "core/demo/star.h"

#include "core/demo/dust.h"
#include "core/demo/dynamics.h"
#include "core/sky/frames.h"
#include "core/table/chunk.h"

namespace milliard::demo {
namespace {

constexpr double faintestMagnitude = 21;
constexpr double reddeningPerExtinction = 0.53;

double distanceModulus(double distance) {
    return 10 + 5 / std::numbers::ln10 * std::log(distance);
}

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

void setAstrometry(Star& star, const Vector3& galacticDirection, double distance, const Vector3& velocity) {
    const Vector3 direction = equatorialFromGalactic(galacticDirection);
    const SkyPosition equatorial = skyPosition(direction);
    const auto [east, north] = tangentPlane(direction);
    const Vector3 properMotion = 1 / (speedPerProperMotion * distance) * equatorialFromGalactic(velocity - sunVelocity);
    star.ra = equatorial.longitude;
    star.dec = equatorial.latitude;
    star.parallax = 1 / distance;
    star.pmra = dot(properMotion, east);
    star.pmdec = dot(properMotion, north);
}

/// Errors grow towards the faint end, and so does the chance that a measurement fails.
void addErrors(Star& star, Random& random) {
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

void observe(Star& star, const Population& population, CellChoice cell, Stage last, Random& random) {
    if (last == Stage::Origin) {
        return;
    }
    const Place place = population.distribution->place(cell, random);
    star.l = place.galactic.longitude;
    star.b = place.galactic.latitude;
    if (last == Stage::Place) {
        return;
    }

    const double extinction = Dust::extinction(place.dustDepth, place.distance);
    const double dimming = distanceModulus(place.distance) + extinction;
    // The catalogue fades out instead of ending at a wall.
    const double limit = faintestMagnitude - 0.8 * random.uniform();
    const StarType type = population.isochrones.draw(limit - dimming, random);
    star.gMag = type.magnitude + dimming;
    if (last == Stage::Magnitude) {
        return;
    }

    star.bpRp = type.colour + reddeningPerExtinction * extinction;
    const Vector3 direction = unitVector(place.galactic);
    const Vector3 position = sunPosition + place.distance * direction;
    const Vector3 velocity = population.distribution->velocity(position, random);
    setOrbit(star, position, velocity);
    setAstrometry(star, direction, place.distance, velocity);
    addErrors(star, random);
}

} // namespace milliard::demo
