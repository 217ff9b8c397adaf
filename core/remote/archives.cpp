#include "core/remote/archives.h"

namespace milliard::remote {

std::span<const Archive> knownArchives() {
    static constexpr Archive archives[]{
        {"gaia", "ESA Gaia Archive", "https://gea.esac.esa.int/tap-server/tap"},
        {"vizier", "VizieR catalogues (CDS)", "https://tapvizier.cds.unistra.fr/TAPVizieR/tap"},
        {"simbad", "SIMBAD objects (CDS)", "https://simbad.cds.unistra.fr/simbad/sim-tap"},
        {"irsa", "Infrared Science Archive: 2MASS, WISE", "https://irsa.ipac.caltech.edu/TAP"},
        {"ned", "NASA/IPAC Extragalactic Database", "https://ned.ipac.caltech.edu/tap"},
        {"heasarc", "High-energy archive (HEASARC)", "https://heasarc.gsfc.nasa.gov/xamin/vo/tap"},
        {"exoplanets", "NASA Exoplanet Archive", "https://exoplanetarchive.ipac.caltech.edu/TAP"},
        {"datalab", "NOIRLab Astro Data Lab", "https://datalab.noirlab.edu/tap"},
        {"eso", "ESO Science Archive", "https://archive.eso.org/tap_obs"},
        {"gavo", "GAVO Data Centre", "https://dc.g-vo.org/tap"},
    };
    return archives;
}

} // namespace milliard::remote
