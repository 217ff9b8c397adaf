// The verbs that search archives, and fetch the images and spectra that those list.

#include "core/base/text.h"
#include "core/base/text_table.h"
#include "core/document/first_views.h"
#include "core/document/sky_columns.h"
#include "core/document/sky_places.h"
#include "core/net/address.h"
#include "core/remote/downloads.h"
#include "core/remote/search/datasets.h"
#include "core/remote/search/image.h"
#include "core/remote/search/registry.h"
#include "core/remote/search/spectrum.h"
#include "core/script/new_table.h"
#include "core/script/search_words.h"

namespace milliard::script {
namespace {

/// What follows `row`: `N [from T]`.
struct NamedRow {
    explicit NamedRow(Line& line) {
        const std::string number = line.next("a row");
        table = line.take("from") ? line.readTable() : line.table();
        if (table.info().rows == 0) {
            fail("the table {} has no rows", table.title);
        }
        row = Words(scriptWord(number)).whole("a row", 0, table.info().rows - 1);
    }

    TableState table;
    std::int64_t row = 0;
};

/// The line's table's. Null if there is none, or no table either.
const ViewSettings* skyViewFor(const Line& line) {
    const Workspace& workspace = line.document().workspace();
    if (line.namesView() && !line.view().isSky()) {
        fail("view {} is no sky view", static_cast<int>(line.view().id));
    }
    return workspace.tables.empty() || skyViewOf(workspace, line.table().id) == nullptr
               ? nullptr
               : skyViewOf(workspace, line.table().id, line.view().id);
}

/// A position, an object's name, a row, or else the middle of the sky view.
class Whereabouts {
public:
    /// What follows `at`.
    void read(Line& line) {
        m_row.reset();
        if (line.take("row")) {
            const NamedRow named(line);
            m_row.emplace(line.document().workspace(), named.table, named.row);
        } else {
            m_text = line.next("a position or a name in quotes");
            remote::Target{m_text}.check();
        }
    }

    void settle(const Line& line) {
        if (m_row || !m_text.empty()) {
            return;
        }
        const ViewSettings* view = skyViewFor(line);
        const std::optional<Pose> pose = view != nullptr ? line.document().navigation().pose(view->id) : std::nullopt;
        if (!pose) {
            fail(R"(say where, as in: at "56.75 24.12", at "M 45" or at row 0; or first move a sky view there)");
        }
        m_text = remote::positionText(inIcrs(*view, pose->centre));
    }

    /// Blocks.
    remote::Target target(Engine& engine, const Progress& progress) const {
        return {m_row ? remote::positionText(m_row->read(engine, progress)) : m_text};
    }

private:
    std::string m_text;
    std::optional<RowPlace> m_row;
};

/// An address, or a row of a table that lists images or spectra.
class DatasetSource {
public:
    explicit DatasetSource(Line& line) {
        if (line.take("row")) {
            m_row.emplace(line);
            remote::requireDatasets(m_row->table.info());
        } else {
            m_url = line.next("an address, or 'row' and a number");
            net::checkedUrl(m_url);
        }
    }

    /// Blocks.
    remote::Dataset find(Engine& engine, const std::string& usualTitle, const Progress& progress) const {
        remote::Dataset dataset = m_row
                                      ? remote::readDatasets(engine, m_row->table.stored, m_row->row, 1, progress).at(0)
                                      : remote::Dataset{m_url};
        if (m_row && dataset.url.empty()) {
            fail("row {} has no address", m_row->row);
        }
        dataset.title = dataset.title.empty() ? usualTitle : dataset.title;
        return dataset;
    }

private:
    std::string m_url;
    std::optional<NamedRow> m_row;
};

void searchArchive(Line& line) {
    Whereabouts where;
    const SearchWords words = readSkySearch(line, [&] { where.read(line); });
    const remote::Protocol protocol = words.search.protocol;
    const char* title = protocol == remote::Protocol::Cone  ? "cone"
                        : protocol == remote::Protocol::Ssa ? "spectra"
                                                            : "images";
    const Ending ending(line, unusedTitle(line, title, ""));
    line.finish();
    words.search.check();
    where.settle(line);
    line.later("Searching", [=, &stage = line.stage()](const Progress& progress) {
        remote::SkySearch search = words.search;
        search.target = where.target(stage.engine, progress.part(0, 0));
        const remote::SkyFindings found =
            remote::searchSky(stage.engine, stage.executor, search, progress.part(0, 0.9));
        Engine::Opened opened = remote::keep(stage.engine, stage.executor, found.reply, ending.title, found.provenance,
                                             progress.part(0.9, 1));
        if (opened.table->info().rows == 0) {
            opened.warnings.emplace_back("the service has found nothing there");
        }
        return announceOpened(stage, ending, opened, progress.part(1, 1),
                              "search" + words.others + scriptOption("at", search.target.text));
    });
}

/// The view may have changed, or gone, while the image was on its way.
void putUnder(Document& document, ViewId id, const std::filesystem::path& image) {
    const ViewSettings* present = document.workspace().findView(id);
    if (present == nullptr) {
        fail("the sky view has been closed; the image is kept in {}", image.string());
    }
    document.run(commands::changeView(withImage(*present, image), "Show Image"));
    document.navigate([id](Navigation& navigation) {
        navigation.mark(id);
        navigation.goHome(id);
    });
}

/// Blocks, and gives what shows the image: under the table's sky view, under a new one, or with a table of its own.
using ImageShower = std::function<Job::Sequel(const remote::FetchedImage&, const std::string& title, const Progress&)>;

ImageShower showerFor(Line& line) {
    Stage& stage = line.stage();
    if (const ViewSettings* view = skyViewFor(line)) {
        return [&stage, id = view->id](const remote::FetchedImage& image, const std::string&, const Progress&) {
            return [&stage, id, file = image.file] { putUnder(stage.document, id, file); };
        };
    }
    std::optional<ViewSettings> usual =
        stage.document.workspace().tables.empty() ? std::nullopt : usualSkyView(line.table().scope());
    if (usual) {
        usual->table = line.table().id;
    }
    return [&stage, usual, run = line.readAlias()](const remote::FetchedImage& image, const std::string& title,
                                                   const Progress& progress) {
        const Engine::Opened centre =
            usual ? Engine::Opened() : remote::keepCentre(stage.engine, stage.executor, image, title, progress);
        const ViewSettings view =
            withImage(usual ? *usual : usualSkyView(Scope(centre.table->info())).value(), image.file);
        return std::bind_front(run, usual ? commands::addView(view) : commands::openTable(centre, title, {view}));
    };
}

void showImage(Line& line) {
    const DatasetSource source(line);
    std::optional<double> radius;
    Whereabouts where;
    if (line.take("cut")) {
        radius = readRadius(line.next("a radius")) / 3600;
        if (line.take("at")) {
            where.read(line);
        }
        where.settle(line);
    }
    const std::string wishedTitle = line.readOption("named", "a name");
    line.later("Fetching the image", [=, &stage = line.stage(), shower = showerFor(line)](const Progress& progress) {
        const Progress first = progress.part(0, 0);
        const remote::Dataset dataset = source.find(stage.engine, "image", first);
        const std::optional<remote::CutOut> cutOut =
            radius ? std::optional(remote::CutOut{where.target(stage.engine, first).position(first), *radius})
                   : std::nullopt;
        const std::string title = wishedTitle.empty() ? dataset.title : wishedTitle;
        const remote::FetchedImage image = remote::fetchImage(stage.engine, dataset.url, title, cutOut, progress);
        return [&stage, image, show = shower(image, title, progress.part(1, 1))] {
            show();
            stage.inform("the image is kept in " + image.file.string());
            std::ranges::for_each(image.warnings, stage.warn);
        };
    });
}

void showSpectrum(Line& line) {
    const DatasetSource source(line);
    const Ending ending(line, {});
    line.later("Fetching the spectrum", [=, &stage = line.stage(),
                                         usualTitle = unusedTitle(line, "spectrum", "")](const Progress& progress) {
        const remote::Dataset dataset = source.find(stage.engine, usualTitle, progress.part(0, 0));
        const std::string title = ending.title.empty() ? dataset.title : ending.title;
        const auto [points, view] = remote::fetchSpectrum(stage.engine, stage.executor, dataset.url, title, progress);
        const std::vector<ViewSettings> views(ending.isBare ? 0 : 1, view);
        return announce(stage, ending, commands::openTable(points, title, views), points.warnings);
    });
}

void resolveName(Line& line) {
    const remote::Target target{line.rest("the name of an object")};
    target.check();
    line.later("Resolving the name", [target, &stage = line.stage()](const Progress& progress) {
        return std::bind_front(stage.print, remote::positionText(target.position(progress)) + "\n");
    });
}

void listServices(Line& line) {
    remote::RegistrySearch search;
    while (!line.atEnd()) {
        if (line.take("type")) {
            search.protocols.push_back(static_cast<remote::Protocol>(line.choice(remote::protocolNames)));
        } else if (line.take("registry")) {
            search.registry = line.next("a registry's address");
        } else {
            search.keywords += line.next("a keyword") + " ";
        }
    }
    line.later("Searching the registry", [search, &stage = line.stage()](const Progress& progress) {
        const remote::FoundServices found = remote::searchRegistry(stage.engine, stage.executor, search, progress);
        TextTable rows{{"type", "name", "title", "address"}};
        for (const remote::Service& service : found.services) {
            rows.push_back({std::string(remote::protocolNames.at(static_cast<std::size_t>(service.protocol))),
                            service.shortName, service.title, service.url});
        }
        return [&stage, rows, truncation = found.truncation] {
            stage.print(rows.size() > 1 ? alignedText(rows, "<<<<") : "no such service is registered\n");
            if (!truncation.empty()) {
                stage.warn(truncation);
            }
        };
    });
}

} // namespace

std::vector<Verb> searchingVerbs() {
    return {{"search", searchArchive},
            {"image", showImage},
            {"spectrum", showSpectrum},
            {"resolve", resolveName},
            {"services", listServices}};
}

} // namespace milliard::script
