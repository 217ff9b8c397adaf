#include "core/remote/search/datasets.h"
#include "tests/support/check.h"
#include "tests/support/files.h"
#include "tests/support/workbench.h"

using namespace milliard;
using namespace milliard::test;

class TestDatasets : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void sia1MayGiveABandInHertzOrKev() {
        std::string xml = "<VOTABLE><RESOURCE><TABLE>"
                          "<FIELD name='a' ucd='VOX:Image_AccessReference' datatype='char' arraysize='*'/>"
                          "<FIELD name='b' ucd='VOX:BandPass_Unit' datatype='char' arraysize='*'/>"
                          "<FIELD name='c' ucd='VOX:BandPass_LoLimit' datatype='double'/>"
                          "<FIELD name='d' ucd='VOX:BandPass_HiLimit' datatype='double'/><DATA><TABLEDATA>";
        for (const auto& [unit, low, high] : {std::tuple("meters", 4e-7, 5e-7), {"hertz", 1e9, 2e9}, {"keV", 0.5, 2}}) {
            xml += fmt::format("<TR><TD>x</TD><TD>{}</TD><TD>{}</TD><TD>{}</TD></TR>", unit, low, high);
        }
        const Folder folder;
        folder.put("images.vot", xml + "</TABLEDATA></DATA></TABLE></RESOURCE></VOTABLE>");
        Workbench bench;
        const auto found = remote::readDatasets(bench.engine(), bench.open(folder / "images.vot"), 0, 3, {});
        COMPARE_TEXT(found.at(0).band, "400–500 nm");
        COMPARE_TEXT(found.at(1).band, "149.9–299.8 mm");
        COMPARE_TEXT(found.at(2).band, "0.6199–2.48 nm");
    }
};

QTEST_GUILESS_MAIN(TestDatasets)
#include "tst_datasets.moc"
