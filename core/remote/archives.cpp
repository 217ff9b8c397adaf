#include "core/remote/archives.h"

#include <algorithm>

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

std::string_view protocolTitle(Protocol protocol) {
    constexpr std::array<std::string_view, protocolNames.size()> titles{"TAP", "cone search", "SIA 1", "SIA 2", "SSA"};
    return titles.at(static_cast<std::size_t>(protocol));
}

std::vector<Service> knownServices(const std::vector<Protocol>& protocols) {
    using enum Protocol;
    const std::string vizier = "https://vizier.cds.unistra.fr/viz-bin/conesearch/";
    const std::string irsa = "https://irsa.ipac.caltech.edu/";
    std::vector<Service> services;
    for (const Archive& archive : knownArchives()) {
        services.push_back(
            {Tap, std::string(archive.shortName), std::string(archive.title), std::string(archive.tapUrl)});
    }
    services.insert(services.end(),
                    {{Cone, "gaia", "Gaia DR3 sources (VizieR)", vizier + "I/355/gaiadr3"},
                     {Cone, "2mass", "2MASS point sources (VizieR)", vizier + "II/246/out"},
                     {Cone, "allwise", "AllWISE sources (VizieR)", vizier + "II/328/allwise"},
                     {Cone, "simbad", "SIMBAD objects (CDS)", "https://simbad.cds.unistra.fr/cone"},
                     {Sia, "dss2", "Digitized Sky Survey 2 cut-outs (SkyView)",
                      "https://skyview.gsfc.nasa.gov/cgi-bin/vo/sia.pl?survey=dss2&"},
                     {Sia, "2mass", "2MASS atlas images (IRSA)", irsa + "cgi-bin/2MASS/IM/nph-im_sia?type=at&ds=asky&"},
                     {Sia2, "irsa", "Infrared Science Archive's images", irsa + "SIA"},
                     {Sia2, "cadc", "Canadian Astronomy Data Centre's images",
                      "https://ws.cadc-ccda.hia-iha.nrc-cnrc.gc.ca/sia/v2query"},
                     {Ssa, "eso", "ESO Science Archive's spectra", "https://archive.eso.org/ssap"},
                     {Ssa, "iue", "International Ultraviolet Explorer (MAST)",
                      "https://archive.stsci.edu/ssap/search2.php?id=IUE&"}});
    std::erase_if(services, [&](const Service& service) {
        return !protocols.empty() && std::ranges::count(protocols, service.protocol) == 0;
    });
    return services;
}

} // namespace milliard::remote
