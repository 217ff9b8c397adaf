#include "core/remote/search/retrieval.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/formats/input.h"
#include "core/formats/votable/votable.h"
#include "core/net/address.h"
#include "core/remote/downloads.h"
#include "core/remote/tap/xml_tree.h"

#include <QString>

namespace milliard::remote {
namespace {

/// The request to a service that the document describes, if that cuts out circles.
std::optional<std::string> sodaUrl(const XmlNode& resource, const Records& links, std::size_t row,
                                   const CutOut& cutOut) {
    const auto valueOf = [](const XmlNode& parent, std::string_view name) -> std::optional<std::string> {
        for (const XmlNode* parameter : parent.all("PARAM")) {
            if (equalIgnoringCase((*parameter)["@name"].text, name)) {
                return (*parameter)["@value"].text;
            }
        }
        return std::nullopt;
    };
    const std::string url = valueOf(resource, "accessURL").value_or("");
    const XmlNode& inputs = resource["GROUP"];
    if (!lowered(valueOf(resource, "standardID").value_or("")).starts_with("ivo://ivoa.net/std/soda#sync") ||
        !valueOf(inputs, "CIRCLE") || !net::isUrl(url)) {
        return std::nullopt;
    }
    const std::string id = valueOf(inputs, "ID").value_or("");
    return net::checkedUrl(
        url, {{"ID", id.empty() ? links.text(row, "ID") : id},
              {"CIRCLE", fmt::format("{} {} {}", cutOut.centre.longitude, cutOut.centre.latitude, cutOut.radius)}});
}

std::optional<std::string> cutOutUrl(std::string_view xml, const Records& links, const CutOut& cutOut) {
    const XmlNode document = readXmlTree(xml, "the list of links", "VOTABLE", {"ID", "name", "value"});
    for (std::size_t row = 0; row < links.size(); ++row) {
        for (const XmlNode* resource : document.all("RESOURCE")) {
            if (const std::string& id = (*resource)["@ID"].text; !id.empty() && id == links.text(row, "service_def")) {
                if (std::optional<std::string> url = sodaUrl(*resource, links, row, cutOut)) {
                    return url;
                }
            }
        }
    }
    return std::nullopt;
}

std::string datasetUrl(const Records& links) {
    std::string problem = "its list of links has none to the data";
    for (std::size_t row = 0; row < links.size(); ++row) {
        if (links.text(row, "semantics").ends_with("#this") && !links.text(row, "access_url").empty()) {
            return links.text(row, "access_url");
        }
        if (const std::string error = links.text(row, "error_message"); !error.empty()) {
            problem = "the service reports an error: " + error;
        }
    }
    throw Error(problem);
}

bool isVotable(std::string_view contents) {
    return trimmed(contents.substr(0, 100)).substr(0, 4).find('<') != std::string_view::npos &&
           contents.substr(0, 2'000).find("VOTABLE") != std::string_view::npos;
}

bool isListOfLinks(const TableInfo& table) {
    return std::ranges::all_of(std::array{"semantics", "access_url"}, [&](const char* name) {
        return std::ranges::count(table.columns, name, &ColumnInfo::name) > 0;
    });
}

} // namespace

RetrievedFile::RetrievedFile(Engine& engine, const std::string& url, const std::string& name,
                             const std::optional<CutOut>& cutOut, const Progress& progress) {
    download(url, name, progress);
    std::optional<std::string> linked;
    explaining([&] {
        const Input input(path());
        if (!isVotable(input.start()) || input.file()->bytes().size() > limits::replyBytes) {
            return;
        }
        const TableRef table = engine.openFirst(path().native(), progress.part(1, 1)).table;
        if (isListOfLinks(table->info())) {
            const Records links(engine, table, progress.part(1, 1));
            linked = cutOut ? cutOutUrl(input.contents(Input::Keep::No, progress.part(1, 1))->bytes(), links, *cutOut)
                            : std::nullopt;
            m_isCutOut = linked.has_value();
            linked = m_isCutOut ? *linked : datasetUrl(links);
        }
    });
    if (linked) {
        download(*linked, name, progress);
    }
}

void RetrievedFile::download(const std::string& url, const std::string& name, const Progress& progress) {
    if (!net::isUrl(url)) {
        fail("only an address of http or https can be fetched, and not '{}'", shortened(url));
    }
    m_url = url;
    m_file.reset(new std::filesystem::path(keepFile({url}, name, progress)));
    explaining([&] {
        const Input input(path());
        if (input.start().empty()) {
            fail("it is empty");
        }
        if (lowered(input.start().substr(0, 300)).find("<html") != std::string::npos) {
            fail("it is a web page");
        }
        if (isVotable(input.start())) {
            const MappedFilePtr xml = input.contents(Input::Keep::No, progress.part(1, 1));
            if (const auto error = votable::verdictOf(xml->bytes(), "it", progress).error) {
                fail("the service reports an error: {}", *error);
            }
        }
    });
}

std::filesystem::path RetrievedFile::release() {
    return *std::unique_ptr<std::filesystem::path>(m_file.release());
}

void RetrievedFile::explaining(const std::function<void()>& read) const {
    try {
        read();
    } catch (const Error& error) {
        QString cause = error.what();
        for (const std::filesystem::path& name : {path(), path().filename()}) {
            cause.replace("cannot show the image " + QString::fromStdString(name) + ": ", "");
            cause.replace(QString::fromStdString(name), "it");
        }
        fail("cannot use what {} sent: {}", net::shortUrl(m_url), cause.toStdString());
    }
}

void RetrievedFile::Remover::operator()(const std::filesystem::path* file) const {
    std::error_code ignored;
    std::filesystem::remove(*file, ignored);
    delete file;
}

} // namespace milliard::remote
