#include "core/sky/wcs.h"

#include "core/base/error.h"
#include "core/sky/frames.h"

#include <wcslib/wcs.h>
#include <wcslib/wcsfix.h>
#include <wcslib/wcshdr.h>

namespace milliard {

Wcs::Wcs(std::string cards) {
    constexpr int cardSize = 80;
    int rejected = 0;
    int count = 0;
    wcsprm* all = nullptr;
    wcspih(cards.data(), static_cast<int>(cards.size()) / cardSize, WCSHDR_all, 0, &rejected, &count, &all);
    const std::shared_ptr<wcsprm> owner(all, [count](wcsprm* parsed) mutable { wcsvfree(&count, &parsed); });

    m_wcs = {new wcsprm{.flag = -1}, [](wcsprm* own) {
                 wcsfree(own);
                 delete own;
             }};
    int axisCount = 2;
    std::array<int, 2> axes{1, 2};
    std::array<int, NWCSFIX> fixes{};
    if (count == 0 || all->naxis < 2 || wcssub(1, all, &axisCount, axes.data(), m_wcs.get()) != 0) {
        fail("it has no world coordinates (WCS), so its place on the sky is unknown");
    }
    wcsfix(0, nullptr, m_wcs.get(), fixes.data());
    if (const int status = wcsset(m_wcs.get()); status != 0) {
        fail("its world coordinates (WCS) make no sense: {}", wcs_errmsg[status]);
    }
    if (m_wcs->lng < 0) {
        fail("it has no world coordinates (WCS) on the sky, so its place there is unknown");
    }
    chooseFrame();
}

void Wcs::chooseFrame() {
    const std::string_view longitude = m_wcs->lngtyp;
    const std::string_view system = m_wcs->radesys;
    if (longitude == "GLON") {
        m_toEquatorial = equatorialFromGalactic;
        m_fromEquatorial = galacticFromEquatorial;
    } else if (longitude == "ELON") {
        m_toEquatorial = equatorialFromEcliptic;
        m_fromEquatorial = eclipticFromEquatorial;
    } else if (longitude == "RA" && system == "FK4" && m_wcs->equinox == 1950) {
        m_toEquatorial = equatorialFromFk4;
        m_fromEquatorial = fk4FromEquatorial;
    } else if (longitude == "RA" && (system == "FK5" || system == "ICRS")) {
        const auto axis = [&](const Vector3& v) { return system == "FK5" ? equatorialFromFk5(v, m_wcs->equinox) : v; };
        const Rotation rotation{axis({1, 0, 0}), axis({0, 1, 0}), axis({0, 0, 1})};
        m_toEquatorial = [rotation](const Vector3& v) { return rotation.undone(v); };
        m_fromEquatorial = rotation;
    } else {
        fail("its coordinates are {} {}; known are ICRS, FK5, FK4 of 1950, galactic and ecliptic", longitude, system);
    }
}

std::optional<Point> Wcs::pixelOf(const Vector3& direction) const {
    const SkyPosition position = skyPosition(m_fromEquatorial(direction));
    std::array<double, 2> world{};
    world.at(m_wcs->lng) = position.longitude;
    world.at(m_wcs->lat) = position.latitude;
    std::array<double, 2> pixel{};
    std::array<double, 2> projected{};
    SkyPosition native;
    int invalid = 0;
    const std::lock_guard lock(m_mutex);
    const int status = wcss2p(m_wcs.get(), 1, 2, world.data(), &native.longitude, &native.latitude, projected.data(),
                              pixel.data(), &invalid);
    return status == 0 ? std::optional(Point{pixel[0] - 0.5, pixel[1] - 0.5}) : std::nullopt;
}

std::optional<Vector3> Wcs::directionAt(Point pixel) const {
    const std::array counted{pixel.x + 0.5, pixel.y + 0.5};
    std::array<double, 2> projected{};
    std::array<double, 2> world{};
    SkyPosition native;
    int invalid = 0;
    const std::lock_guard lock(m_mutex);
    if (wcsp2s(m_wcs.get(), 1, 2, counted.data(), projected.data(), &native.longitude, &native.latitude, world.data(),
               &invalid) != 0) {
        return std::nullopt;
    }
    return m_toEquatorial(unitVector({world.at(m_wcs->lng), world.at(m_wcs->lat)}));
}

} // namespace milliard
