#include "core/document/sky_columns.h"
#include "core/formats/fits/sky_image.h"
#include "core/sky/sky_chart.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/tables.h"

#include <sstream>

using namespace milliard;
using namespace milliard::test;

/// Projections of the sky and images' coordinates, against astropy.
class TestCharts : public QObject {
    Q_OBJECT

    Folder m_folder;

    /// Positions in ICRS, and where a script puts them.
    std::vector<std::pair<Vector3, Point>> placesFrom(const std::string& script) const {
        const std::string printed =
            m_folder.python("import warnings; warnings.simplefilter('ignore')\nfrom astropy.wcs import WCS\nfrom "
                            "astropy.coordinates import SkyCoord\nrandom = np.random.default_rng(1)" +
                            script + "\nfor row in zip(stars.ra.deg, stars.dec.deg, x, y): print(*row)");
        std::istringstream numbers(printed);
        std::vector<std::pair<Vector3, Point>> places;
        SkyPosition position;
        for (Point point; numbers >> position.longitude >> position.latitude >> point.x >> point.y;) {
            places.emplace_back(unitVector(position), point);
        }
        if (places.size() < 50) {
            fail("{}", printed);
        }
        return places;
    }

    void compareImage(const std::filesystem::path& file, double mostPixels) const {
        const SkyImage image = readSkyImage(file);
        for (const auto& [direction, pixel] : placesFrom(fmt::format(R"(
hdu = [hdu for hdu in fits.open('{}') if hdu.data is not None][0]
x, y = (random.uniform(0, side, 50) for side in hdu.data.shape[:-3:-1])
stars = WCS(hdu.header).celestial.pixel_to_world(x - 0.5, y - 0.5).icrs)",
                                                                     file.string()))) {
            const Point ours = image.wcs->pixelOf(direction).value();
            QCOMPARE_LT(std::hypot(ours.x - pixel.x, ours.y - pixel.y), mostPixels);
            QCOMPARE_LT(angleBetween(image.wcs->directionAt(ours).value(), direction) / degree, 1e-6);
            QCOMPARE_LE(angleBetween(direction, image.cap.centre), image.cap.radius);
        }
    }

private Q_SLOTS:
    void chartsAreThoseOfFits() {
        constexpr std::array codes{"AIT", "MOL", "SIN"};
        constexpr std::array frames{"icrs", "galactic", "barycentricmeanecliptic"};
        const SkyPosition facing{200, 75};
        for (std::size_t projection = 0; projection < 3; ++projection) {
            for (std::size_t frame = 0; frame < 3; ++frame) {
                const SkyChart chart(static_cast<SkyProjection>(projection), SkyFrame::Equatorial,
                                     static_cast<SkyFrame>(frame), unitVector(facing));
                for (const auto& [direction, point] : placesFrom(fmt::format(R"(
stars = SkyCoord(random.uniform(0, 360, 300), np.degrees(np.arcsin(random.uniform(-1, 1, 300))), unit='deg')
facing = SkyCoord(200, 75, unit='deg')
wcs = WCS(naxis=2)
wcs.wcs.ctype, wcs.wcs.cdelt, wcs.wcs.crpix = ['RA---{0}', 'DEC--{0}'], [-1, 1], [0, 0]
if '{0}' == 'SIN':
    stars = stars[stars.separation(facing).deg < 89]
    wcs.wcs.crval = facing.{1}.spherical.lon.deg, facing.{1}.spherical.lat.deg
x, y = wcs.wcs_world2pix(stars.{1}.spherical.lon.deg, stars.{1}.spherical.lat.deg, 1))",
                                                                             codes.at(projection), frames.at(frame)))) {
                    // Astropy's galactic frame is 25 mas from ERFA's.
                    const Point ours = chart.pointOf(direction).value();
                    QCOMPARE_LT(std::hypot(ours.x - point.x, ours.y - point.y), frame == 1 ? 1e-4 : 1e-7);
                    QCOMPARE_LT(angleBetween(chart.directionAt(ours).value(), direction), 1e-11);
                }
                QVERIFY(!chart.directionAt({1.001 * chart.limb().x, 0}));
                QCOMPARE(chart.pointOf(-1 * unitVector(facing)).has_value(), !chart.isGlobe());
            }
        }
    }

    void aLineBreaksAtTheSeam() {
        const SkyChart chart(SkyProjection::Aitoff, SkyFrame::Galactic, SkyFrame::Galactic, {1, 0, 0});
        const auto lines =
            chart.trace(std::array{SkyPosition{170, 0}, SkyPosition{195, 0}}, {{-200, 200}, {-100, 100}}, 0.01);
        QCOMPARE(lines.size(), 2);
        QCOMPARE_LT(std::abs(lines[0].back().x + chart.limb().x), 0.05);
        QCOMPARE_LT(std::abs(lines[1].front().x - chart.limb().x), 0.05);
    }

    void imagesLieWhereAstropyPutsThem() {
        COMPARE_TEXT(m_folder.python(R"(
def write(name, shape=(80, 120), **cards):
    header = fits.Header(dict(CRPIX1=50, CRPIX2=30, CD1_1=-8e-4, CD1_2=6e-4, CD2_1=6e-4, CD2_2=8e-4, CRVAL1=0.01, CRVAL2=64))
    header.update(cards)
    fits.HDUList([fits.PrimaryHDU(), fits.ImageHDU(np.arange(np.prod(shape), dtype='i2').reshape(shape), header)]).writeto(name)
write('tan.fits', CTYPE1='RA---TAN', CTYPE2='DEC--TAN', CRVAL2=89.99)
write('galactic.fits', (2, 80, 120), CTYPE1='GLON-SIN', CTYPE2='GLAT-SIN', CTYPE3='VRAD', CD3_3=1)
write('fk4.fits', CTYPE1='RA---TAN', CTYPE2='DEC--TAN', RADESYS='FK4', EQUINOX=1950)
write('fk5.fits', CTYPE1='RA---TAN', CTYPE2='DEC--TAN', RADESYS='FK5', EQUINOX=1975)
write('sip.fits', CTYPE1='RA---TAN-SIP', CTYPE2='DEC--TAN-SIP', A_ORDER=2, B_ORDER=2, A_2_0=3e-4, B_1_1=-4e-4)
fits.writeto('plain.fits', np.ones((4, 4))))"),
                     "");
        for (const char* name : {"tan.fits", "galactic.fits", "fk4.fits", "fk5.fits", "sip.fits"}) {
            compareImage(m_folder / name, 0.02);
        }
        QCOMPARE(readSkyImage(m_folder / "galactic.fits").pixels.at(2 * 120 + 3), 243);
        VERIFY_CONTAINS(errorOf([&] { readSkyImage(m_folder / "plain.fits"); }), "no world coordinates");
        m_folder.put("cut.fits", m_folder.bytesOf("tan.fits").substr(0, 4 * std::size_t{2880}));
        VERIFY_CONTAINS(errorOf([&] { readSkyImage(m_folder / "cut.fits"); }), "cannot show the image cut.fits");
    }

    void soDoThoseOfSurveys() {
        const std::filesystem::path images = qgetenv("MILLIARD_SOURCE_DIR").toStdString() + "/../shared/corpus/images";
        if (!std::filesystem::exists(images)) {
            QSKIP("the corpus is not there");
        }
        compareImage(images / "m13.fits", 0.05);
        compareImage(images / "dss_hd219829.fits", 0.05);
    }

    void positionsAreReadAsPeopleTypeThem() {
        for (const char* text : {"56.75 -0.5", "56.75, -0.5", "03:47:00 -00:30:00", "03 47 00 −00 30", "3h47m -0d30m",
                                 "56.75° -0.5°", "(56.75, -0.5)", "03:47:00.0-00:30:00"}) {
            const SkyPosition read = readPosition(text).position;
            QVERIFY2(separation(read, {56.75, -0.5}) < 1e-12, text);
        }
        for (const char* text : {"", "M13", "56.75", "10 95", "25:00:00 +10:00"}) {
            VERIFY_CONTAINS(errorOf([&] { readPosition(text); }), "no position on the sky");
        }
    }
};

QTEST_GUILESS_MAIN(TestCharts)
#include "tst_charts.moc"
