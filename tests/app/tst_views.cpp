#include "core/sky/healpix.h"
#include "tests/app/window_driver.h"
#include "tests/support/files.h"
#include "tests/support/tables.h"
#include "widgets/drawing/volume_renderer.h"
#include "widgets/look/wording.h"
#include "widgets/views/sky/sky_view.h"
#include "widgets/views/volume/volume_view.h"

#include <QClipboard>
#include <QXmlStreamReader>

using namespace milliard;
using namespace milliard::test;

namespace {

/// A window on 40,000 stars that are even on the sky and normal in all else. The first ten have no position.
class StarsDriver : public WindowDriver {
public:
    StarsDriver() {
        COMPARE_TEXT(folder.python(R"(
from astropy.table import Table
random = np.random.default_rng(1)
t = Table(random.normal(size=(40000, 4)), names=['x', 'y', 'z', 'vx'])
t['ra'], t['dec'] = random.uniform(0, 360, 40000), np.degrees(np.arcsin(random.uniform(-1, 1, 40000)))
t['dec'][:11], t['ra'][10] = [np.nan] * 6 + [90.5, -91, 100, 999, 45.001], 45
t['kind'] = np.where(t['x'] + t['z'] > 1.5, 'rare', 'common')
t.write('stars.fits'))"),
                     "");
        std::filesystem::current_path(folder / "");
        run("open stars.fits bare");
    }
    ~StarsDriver() { std::filesystem::current_path(m_earlierFolder); }

    /// Throws Error.
    void run(const std::string& lines) {
        std::optional<std::string> ending;
        m_runner.replay(script::linesOfScript(lines), "lines", [&](const std::string& error) { ending = error; });
        while (!ending) {
            QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
        }
        QCoreApplication::processEvents();
        settle();
        if (!ending->empty()) {
            throw Error(*ending);
        }
    }

    /// With the columns as variables.
    std::string python(const std::string& lines) const {
        return folder.python("import healpy as hp\nt = fits.getdata('stars.fits')\nglobals().update({name: t[name] for "
                             "name in t.names})\n" +
                             lines);
    }

    std::int64_t selected() {
        const TableState& table = *session.table();
        return engine.await({table.table, table.where(session.selection()->rows()), SummaryRequest()})
            .as<Summary>()
            ->rows;
    }

    Folder folder;

private:
    std::filesystem::path m_earlierFolder = std::filesystem::current_path();
    ScriptRunner m_runner{session, executor};
};

} // namespace

/// The sky, layers, volumes, panels and figures, in the real window.
class TestViews : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase() {
        QStandardPaths::setTestModeEnabled(true);
        applyTheme(Theme::Light);
    }

    void theWarpIsWithinAPixelOfTheChart() {
        for (const SkyProjection projection : {SkyProjection::Aitoff, SkyProjection::Mollweide, SkyProjection::Globe}) {
            for (const Pose pose : {Pose{{0, 0}, 200}, Pose{{192, 28}, 20}, Pose{{90, 41.8103}, 0.001}}) {
                const SkyWindow window({projection, SkyFrame::Equatorial, SkyFrame::Galactic}, pose, {0, 0, 300, 170});
                constexpr double squares = 1 << 28;
                Warp warp;
                warp.update(
                    window, 1,
                    [](const Vector3& v) {
                        return Point{squares * healpix::sheetPlaceOf(v).x, squares * healpix::sheetPlaceOf(v).y};
                    },
                    squares * window.degreesPerPixel() / 58.6);
                for (int index = 0; index < 300 * 170; ++index) {
                    const Warp::Square square = warp.squares()[index];
                    const std::div_t pixel = std::div(index, 170);
                    const std::optional<Vector3> exact =
                        window.chart.directionAt(window.projection.pointAt({pixel.quot + 0.5, 169.5 - pixel.rem}));
                    QCOMPARE(square.x != Warp::nowhere, exact.has_value());
                    QVERIFY(!exact ||
                            angleBetween(*exact, healpix::directionAt({square.x / squares, square.y / squares})) /
                                    degree <
                                0.5 * window.degreesPerPixel());
                }
            }
        }
    }

    void aMoveThatNeedsNoOtherBinsIsCountedAgain() {
        StarsDriver driver;
        for (const auto& [view, move] :
             {std::pair("sky\nlook at 0 0 field 190deg", "look at 0 0 field 150deg"),
              {"corner x, y, z\nlook x -1 0.99 y -1 1", "look x -1 0.96 y -1 1"},
              {"multiples x x y y z kind\nlook x -1 0.99 y -1 1", "look x -1 0.96 y -1 1"}}) {
            driver.run(view);
            const std::int64_t before = driver.view(0).status().shown;
            driver.run(move);
            const std::int64_t moved = driver.view(0).status().shown;
            QCOMPARE_LT(moved, before);
            // That makes the view afresh, where it last looked.
            driver.run("undo\nredo");
            QCOMPARE(moved, driver.view(0).status().shown);
            driver.run("undo");
        }
    }

    void theSkyIsSelectedAcrossTheSeamAndOverAPole() {
        StarsDriver driver;
        driver.run("sky");
        auto& sky = dynamic_cast<SkyView&>(driver.view(0));
        const auto at = [&](SkyPosition position) {
            return sky.mapTo(&driver.window, sky.skyWindow().pixelOf(unitVector(position))->toPoint());
        };
        QCOMPARE_LT(at({30, 0}).x(), at({0, 0}).x());
        QCOMPARE(sky.status().shown, 39'990);
        QCOMPARE(sky.status().null, 10);
        QCOMPARE(sky.status().unplottable, 4);

        driver.press(Qt::Key_E);
        driver.drag({at({170, 10}), at({150, 10})});

        COMPARE_TEXT(
            driver.python(fmt::format(
                "separation = lambda a, d, l, b: np.degrees(np.arccos(np.minimum(hp.ang2vec(a[10:], d[10:], True) @ "
                "hp.ang2vec(l, b, True), 1)))\ninside = {}\nprint(inside.sum(), (ra[10:][inside] > 185).any())",
                driver.session.selection()->selection.condition().text())),
            fmt::format("{} True\n", driver.selected()));

        // A lasso round nearly all of a flat chart takes nearly all rows.
        driver.press(Qt::Key_L);
        QList<QPoint> path;
        for (int angle = 0; angle < 360; angle += 10) {
            const Point limb = sky.skyWindow().chart.limb();
            path << driver.pixelOf(
                sky, {0.95 * limb.x * std::cos(angle * degree), 0.95 * limb.y * std::sin(angle * degree)});
        }
        driver.press(QKeySequence("Ctrl+Z"));
        driver.drag(path);
        QCOMPARE_LT(std::abs(driver.selected() - 36'000), 500);

        driver.press(QKeySequence("Ctrl+Z"));
        driver.run("view 2 sky projection globe");
        driver.type(driver.named<QLineEdit>("Go to a position"), "02:00:00 +89:30");
        QCOMPARE(at({30, 89.5}), sky.mapTo(&driver.window, sky.projection().area.center().toPoint()));
        driver.turnWheel(at({30, 89.5}), -8);
        path.clear();
        for (int longitude = 0; longitude < 360; longitude += 10) {
            path << at({static_cast<double>(longitude), 80});
        }
        driver.drag(path);
        const int expected = std::stoi(driver.python("print(np.sum(dec[10:] > 80))"));
        QCOMPARE_LT(std::abs(driver.selected() - expected), 8);
        QCOMPARE(sky.status().shown + sky.status().outside, 39'990);

        // The globe turns under the hand.
        driver.run("look at 100 20 field 60deg");
        const QPoint hand = at({110, 25});
        driver.drag({hand, hand + QPoint(30, 20), hand + QPoint(90, 50)}, {}, Qt::MiddleButton);
        QCOMPARE_LE((at({110, 25}) - hand - QPoint(90, 50)).manhattanLength(), 2);
        driver.turnWheel(hand + QPoint(90, 50), 2);
        QCOMPARE_LE((at({110, 25}) - hand - QPoint(90, 50)).manhattanLength(), 2);

        driver.run("look at 45 45 field 20arcsec");
        QCOMPARE(sky.status().shown, 1);
        driver.press(Qt::Key_V);
        driver.click(at({45, 45.001}) + QPoint(3, 3));
        QCOMPARE(driver.session.pickedRow(), 10);
    }

    void theBinsOfEveryViewAreNumpys() {
        StarsDriver driver;
        driver.run("select fast vx > 1\n"
                   "sky stat mean(vx)\nlook at 45 42 field 40deg\ngrid sky.fits\n"
                   "density x x y y significance fast\ngrid contrast.fits\n"
                   "density x x y y category kind bin 16\ngrid kinds.fits\n"
                   "volume x x y y z z bin 20\ngrid volume.fits\n"
                   "corner x, y, z\ngrid corner.fits\n"
                   "multiples x x y y z z panels 4\ngrid multiples.fits");
        COMPARE_TEXT(driver.python(R"(
fast = vx > 1
def counts(bins, columns, rows):
    edges = [np.union1d(bins[axis + '_low'], bins[axis + '_high']) for axis in columns]
    return np.histogramdd([values[rows] for values in columns.values()], edges)[0].ravel()
def agrees(bins, columns):
    return len(bins) > 100 and all(np.array_equal(bins[name], counts(bins, columns, rows)) for name, rows in (('count', fast | True), ('count_fast', fast)))

bins = fits.getdata('sky.fits')
order = int(bins.names[0][7:])
cells = hp.ang2pix(2**order, ra[10:], dec[10:], True, True)
rows, sums = (np.bincount(cells, weights, 12 * 4**order)[bins.field(0)] for weights in (None, vx[10:]))
print(rows.sum() > 1500, np.array_equal(bins['count'], rows), np.allclose(bins['mean'][rows > 0], sums[rows > 0] / rows[rows > 0]))

bins = fits.getdata('contrast.fits')
on, off = (counts(bins, {'x': x, 'y': y}, rows) for rows in (fast, ~fast))
both, scale = (on > 0) & (off > 0), fast.sum() / (~fast).sum()
on, off = on[both], off[both]
size = np.sqrt(2 * (on * np.log((1 + scale) / scale * on / (on + off)) + off * np.log((1 + scale) * off / (on + off))))
print(both.sum() > 100, np.allclose(bins['significance'][both], size * np.sign(on - scale * off)))

bins = fits.getdata('kinds.fits')
each = np.array([counts(bins, {'x': x, 'y': y}, kind == name) for name in ('common', 'rare')])
print(np.array_equal(bins['category'], np.where(each.sum(0) > 0, each.argmax(0), np.nan), equal_nan=True))

print(agrees(fits.getdata('volume.fits'), {'x': x, 'y': y, 'z': z}))
bins = fits.getdata('corner.fits')
print(agrees(bins[(bins['x_axis'] == 2) & (bins['y_axis'] == 3)], {'x': y, 'y': z}))
print(agrees(fits.getdata('multiples.fits'), {'z': z, 'x': x, 'y': y})))"),
                     "True True True\nTrue True\nTrue\nTrue\nTrue\nTrue\n");
    }

    void layersAreDrawnWhereTheyBelong() {
        StarsDriver driver;
        driver.folder.put("track.csv", "a,b,error,limit\n1,-1,0.5,0\n-1,-1,0.5,0\n0,2,0.5,1\n");
        driver.run("open track.csv bare as track\ntable stars density x x y y no-bins\nlook x -3 3 y -3 3");
        View& view = driver.view(0);
        const auto showsAt = [&](const std::string& layer, const std::vector<Point>& inked,
                                 const std::vector<Point>& bare) {
            driver.run("layer " + layer + " ink ff0000");
            const QImage picture = view.picture();
            const auto isInked = [&](Point place) {
                const QImage around =
                    picture.copy(QRect(view.projection().pixelOf(place).toPoint() - QPoint(4, 4), QSize(9, 9)));
                const std::span pixels(reinterpret_cast<const QRgb*>(around.constBits()), 81);
                return std::ranges::any_of(pixels, [](QRgb colour) { return qRed(colour) > qGreen(colour) + 70; });
            };
            QVERIFY2(std::ranges::all_of(inked, isInked) && std::ranges::none_of(bare, isInked), layer.c_str());
            driver.run("layer remove 1");
        };
        showsAt("function \"x * x - 2\"", {{0, -2}, {2, 2}}, {{0, 0}});
        showsAt("median detail 6", {{0, 0}, {0, 1}, {0, -1}}, {{0, 0.5}, {0, 2}});
        showsAt("contours detail 1", {{1.4, 0}, {0, -1.4}}, {{0, 0}, {2, 0}});
        showsAt("line from track x a y b", {{-0.5, 0.5}, {0.5, 0.5}}, {{0, -1}});
        showsAt("markers from track x a y b y-error error upper-limit \"limit > 0\"", {{1, -1}, {1, -1.45}, {0, 1.9}},
                {{0, 2.4}, {1, -1.7}});
        // The one cell of these rows has its glyph at their mean place.
        const std::string rows = " where \"x > 0 and x < 1 and y > 0 and y < 1\" detail 2";
        showsAt("arrows 1, 0" + rows, {{-0.5, 0.46}, {1.5, 0.46}}, {{0.46, 1}});
        showsAt("ellipses 0, vx" + rows, {{0.46, 1.5}, {0.46, -0.5}}, {{1, 0.46}});
    }

    void aVolumeTurnsAndIsSelectedFrom() {
        StarsDriver driver;
        driver.run("volume x x y y z z slab z 0.5 1.5 layer arrows vx, vx, vx\nlook x -2 2 y -2 2 z -2 2 at 270 90");
        auto& volume = dynamic_cast<VolumeView&>(driver.view(0));
        const auto at = [&](double x, double y) {
            return volume.mapTo(&driver.window, volume.camera().pixelOf(volume.camera().inCube({x, y, 0})).toPoint());
        };
        driver.window.registry()["select.slab"]->trigger();
        COMPARE_TEXT(driver.python("print(np.sum((z >= 0.5) & (z < 1.5)))"), fmt::format("{}\n", driver.selected()));

        driver.press(QKeySequence("Ctrl+Z"));
        driver.press(Qt::Key_R);
        driver.drag({at(0, -1), at(1, 1)});
        const int expected =
            std::stoi(driver.python("print(np.sum((z >= 0.5) & (z < 1.5) & (abs(x - 0.5) < 0.5) & (abs(y) < 1)))"));
        const std::int64_t selected = driver.selected();
        QCOMPARE_LT(std::abs(selected - expected), expected / 30);

        driver.press(Qt::Key_V);
        driver.drag({at(-1.5, 1.5), at(-1.5, 1.5) + QPoint(40, -100)});
        QCOMPARE(driver.session.navigation().pose(volume.settings().id)->centre.latitude, 40.0);
        QCOMPARE(driver.selected(), selected);
    }

    void theShaderAndTheProcessorMarchAlike() {
        Voxels voxels{8, std::vector(512, QRgba64::fromRgba64(0))};
        voxels.colours[(1 * 8 + 2) * 8 + 5] = QRgba64::fromRgba(200, 0, 0, 200);
        voxels.colours[(1 * 8 + 2) * 8 + 6] = QRgba64::fromRgba(0, 0, 255, 255);
        VolumeScene scene{std::make_shared<const Voxels>(voxels),
                          {8, 8},
                          {1.0 / 16, 1.0 / 16, 1.0 / 16},
                          {0.125, 0, 0},
                          {0, 0.125, 0},
                          {1e-12, 1e-12, 0.125}};
        QCOMPARE(scene.render().pixel(1, 2), qRgba(200, 0, 55, 255));
        QCOMPARE(scene.render().pixel(2, 1), qRgba(0, 0, 0, 0));

        VolumeRenderer renderer;
        if (!renderer.usesOpenGl()) {
            QSKIP("there is no OpenGL 3.3");
        }
        scene = {scene.voxels,          {40, 30},           {-0.2, 0, 0.4}, {0.02, 0.004, 0.001},
                 {0.003, 0.02, -0.002}, {-0.02, 0.01, 0.11}};
        const QImage ours = scene.render();
        const QImage shaded = renderer.render(scene);
        QCOMPARE_GT(std::ranges::max(std::span(ours.constBits(), ours.sizeInBytes())), 200);
        QVERIFY(std::ranges::equal(std::span(ours.constBits(), ours.sizeInBytes()),
                                   std::span(shaded.constBits(), shaded.sizeInBytes()),
                                   [](int a, int b) { return std::abs(a - b) <= 4; }));
    }

    void aLassoInOnePanelTakesOnlyItsRows() {
        StarsDriver driver;
        driver.run("multiples x x y y z kind\nlook x -4 4 y -4 4");
        const Projection rare = driver.view(0).panes().at(1)->projection();
        const auto at = [&](Point place) {
            return driver.view(0).mapTo(&driver.window, rare.pixelOf(place).toPoint());
        };
        driver.press(Qt::Key_R);
        driver.drag({at({-3.9, -3.9}), at({3.9, 3.9})});
        QCOMPARE_LT(std::abs(driver.selected() - std::stoi(driver.python("print(np.sum(kind == 'rare'))"))), 8);
    }

    void figuresAndWorkspacesKeepEveryView() {
        StarsDriver driver;
        driver.run(
            "select fast vx > 1\nsky frame galactic projection mollweide title \"<b>&amp; all\"\nlook at 10 20 field "
            "30deg\n"
            "volume x x y y z z opacity 0.7 slab x -1 1\ncorner x label Across, y, z\nmultiples x x y y z "
            "kind\nhistogram x vx\n"
            "density x x y y ratio fast layer contours layer arrows vx, z detail 9\nlook x -2 2\n"
            "figure all.svg layout\nfigure all.pdf layout size 960x720\nfigure large.png size 2701x1801\nfigure "
            "before.png layout\nworkspace save w.milliard\nworkspace open w.milliard force\nfigure after.png layout");
        const auto imageIn = [&](const char* name) { return QImage(qt((driver.folder / name).string())); };
        QCOMPARE(imageIn("large.png").size(), QSize(2701, 1801));
        QCOMPARE(imageIn("after.png"), imageIn("before.png"));

        QXmlStreamReader svg(QByteArray::fromStdString(driver.folder.bytesOf("all.svg")));
        QStringList texts;
        while (!svg.atEnd()) {
            if (svg.readNext() == QXmlStreamReader::StartElement && svg.name() == u"text") {
                texts << svg.readElementText();
            }
        }
        QVERIFY(!svg.hasError() && texts.contains("<b>&amp; all") && texts.contains("Across") && texts.contains("vx"));
        VERIFY_CONTAINS(driver.folder.bytesOf("all.pdf"), "/MediaBox [0 0 720");
        VERIFY_CONTAINS(driver.folder.bytesOf("all.pdf"), "/FontDescriptor");

        driver.session.setView(driver.session.workspace().views.back().id);
        driver.window.registry()["view.copy-script"]->trigger();
        const QString script =
            QGuiApplication::clipboard()->text().replace(QRegularExpression("figure.pdf.*"), "copied.png");
        driver.run("figure original.png\n" + script.toStdString());
        QCOMPARE(imageIn("copied.png"), imageIn("original.png"));
    }

    void positionsInHoursOrCellsAreUnderstood() {
        StarsDriver driver;
        driver.python(
            "from astropy.table import Table\n"
            "Table({'ra': [6.0, 0.4], 'dec': [10.0, 10], 'cell': [47, 48]}, units={'ra': 'h'}).write('h.fits')");
        driver.run("open h.fits bare\ncone near 90 10 1deg\nsky\nlook at 90 10 field 5deg\nsky cells cell order 1 "
                   "ring\nhealpix map.fits");
        QCOMPARE(driver.selected(), 1);
        QCOMPARE(driver.view(0).status().shown, 1);
        QCOMPARE(driver.view(1).status().unplottable, 1);
        COMPARE_TEXT(driver.python("print(hp.read_map('map.fits').nonzero()[0], fits.getval('map.fits', 'NSIDE', 1))"),
                     "[47] 2\n");
    }

    void whatCannotBeDrawnIsExplained() {
        StarsDriver driver;
        driver.python("fits.writeto('plain.fits', np.ones((4, 4)))");
        driver.run("select none x > 100\nsky image plain.fits\nvolume x x y y z z layer arrows x, y, z\ndensity x x y "
                   "y significance none layer median layer contours layer ellipses x, y");
        VERIFY_CONTAINS(driver.view(0).status().problems.join("").toStdString(), "no world coordinates");
        for (const std::size_t index : {0, 1, 2}) {
            QCOMPARE(driver.view(index).status().state, ViewStatus::State::Exact);
        }
        VERIFY_CONTAINS(errorOf([&] { driver.run("view 2 figure sky.png"); }), "no world coordinates");
        VERIFY_CONTAINS(errorOf([&] { driver.run("density x x y y category x\nfigure kinds.png"); }),
                        "A category is text");
        VERIFY_CONTAINS(errorOf([&] { driver.run("view 3 layer contours"); }), "only layers of a 3-D view are arrows");
    }
};

QTEST_MAIN(TestViews)
#include "tst_views.moc"
