#include "tests/support/check.h"
#include "tests/support/script_desk.h"
#include "tests/support/tables.h"

using namespace milliard;
using namespace milliard::test;

/// Tables whose positions are not in ICRS, as astropy writes and converts them.
class TestOtherFrames : public QObject {
    Q_OBJECT

    Folder m_folder;

    /// The ids of the stars that are found within 0.1 arcsec of their places in ICRS.
    std::string matched(const std::string& file, const std::string& words = "") {
        ScriptDesk desk(m_folder);
        desk.run(fmt::format("open icrs.csv\nopen {}\nmatch icrs radius 0.1arcsec no-chance {} named m", file, words));
        return desk.values("m", "star");
    }

private Q_SLOTS:
    void initTestCase() {
        COMPARE_TEXT(m_folder.python(R"(
import astropy.units as u
from astropy.coordinates import SkyCoord, FK4
from astropy.io.votable import from_table, tree
from astropy.table import Table
here = SkyCoord([0.1, 83.6, 266.4], [-0.1, 22.0, -85.0], unit='deg')
old, older = (here.transform_to(FK4(equinox=year)) for year in ('B1950', 'B1900'))
Table({'star': [1, 2, 3], 'ra': here.ra.deg, 'dec': here.dec.deg}).write('icrs.csv')
def table(c, ra='RA', dec='DE', **meta):
    return Table({ra: c.ra.deg, dec: c.dec.deg}, meta=meta)
def votable(name, t, refers=True, **system):
    document = from_table(t)
    document.resources[0].coordinate_systems.append(tree.CooSys(ID='own', **system))
    for field, ucd in zip(document.get_first_table().fields, ['pos.eq.ra;meta.main', 'pos.eq.dec;meta.main']):
        field.ucd, field.ref = ucd, 'own' if refers else None
    document.to_xml(name)
votable('referred.vot', table(old), system='eq_FK4', equinox='B1950')
votable('sole.vot', table(old), refers=False, system='eq_FK4')
votable('modern.vot', table(here), system='eq_FK5', equinox='J2000')
votable('older.vot', table(older), system='eq_FK4', equinox='B1900')
votable('text.vot', Table({'RA': old.ra.to_string(u.hour, sep=':', precision=5),
                           'DE': old.dec.to_string(sep=':', precision=4)}), system='eq_FK4')
both = table(older)
both['_RAJ2000'], both['_DEJ2000'] = here.ra.deg, here.dec.deg
votable('both.vot', both, system='eq_FK4', equinox='B1900')
table(old, RADESYS='FK4').write('system.fits')
table(old, EQUINOX=1950.0).write('equinox.fits')
table(old, RADE1='FK4', RADE2='FK4', RADESYS='ICRS').write('columns.fits')
table(here, 'RAJ2000', 'DEJ2000', EQUINOX=1950.0).write('stale.fits')
table(here, RADESYS='ICRS', EQUINOX=1950.0).write('declared.fits')
table(here, EQUINOX=0).write('none.fits')
table(here, EQUINOX=1975.0, RADECSYS='FK5').write('fk5.fits')
table(old, 'RAB1950', 'DEB1950').write('named.csv')
)"),
                     "");
    }

    void fk4Of1950IsConverted() {
        for (const char* file :
             {"referred.vot", "sole.vot", "text.vot", "system.fits", "equinox.fits", "columns.fits"}) {
            VERIFY_CONTAINS(m_folder.complaints(file), "RA, DE are in FK4 B1950, and not in ICRS");
            COMPARE_TEXT(matched(file), "1 2 3");
        }
        VERIFY_CONTAINS(m_folder.complaints("named.csv"), "RAB1950, DEB1950 are in FK4 B1950");
        COMPARE_TEXT(matched("named.csv", "left RAB1950, DEB1950"), "1 2 3");
    }

    void theFirstSkyViewIsInIcrs() {
        ScriptDesk desk(m_folder);
        desk.run("open referred.vot");
        COMPARE_TEXT(desk.document.workspace().views.at(0).y.expression.text(), "dec_from_fk4(RA, DE)");
    }

    void anExportKeepsTheFrame() {
        for (const std::string file : {"kept.fits", "kept.vot", "kept.hdf5", "kept.ecsv"}) {
            ScriptDesk(m_folder).run("open referred.vot bare\nexport " + file);
            COMPARE_TEXT(matched(file), "1 2 3");
        }
    }

    void modernPositionsAreLeftAlone() {
        for (const char* file : {"modern.vot", "stale.fits", "declared.fits", "none.fits"}) {
            COMPARE_TEXT(m_folder.complaints(file), "");
            COMPARE_TEXT(matched(file), "1 2 3");
        }
    }

    void otherFramesAreNotTakenForIcrs() {
        VERIFY_CONTAINS(m_folder.complaints("fk5.fits"), "FK5 J1975, and not in ICRS; Milliard cannot convert");
        VERIFY_CONTAINS(errorOf([&] { matched("older.vot"); }), "has positions only in FK4 B1900");
        COMPARE_TEXT(matched("both.vot"), "1 2 3");
    }
};

QTEST_GUILESS_MAIN(TestOtherFrames)
#include "tst_other_frames.moc"
