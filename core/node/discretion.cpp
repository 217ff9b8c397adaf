#include "core/node/discretion.h"

#include "core/table/cache_folder.h"

namespace milliard::node {
namespace {

std::vector<std::string> pathsBehind(const std::vector<TableState>& tables) {
    std::vector<std::string> paths{cacheDirectory(), "/proc/self/"};
    for (const TableState& table : tables) {
        const Source source = Source::parse(table.table->source());
        for (const std::string path : {source.file, source.absolute().file}) {
            // The files of a glob start as it does.
            paths.push_back(path.substr(0, path.find_first_of("*?[")));
        }
    }
    // A bare name gives nothing away, and any message might hold it.
    std::erase_if(paths, [](const std::string& path) { return path.find('/', 1) == std::string::npos; });
    return paths;
}

} // namespace

Discretion::Discretion(const std::vector<TableState>& tables, HttpServer::Log log)
    : m_privateWords(pathsBehind(tables)), m_log(std::move(log)) {}

bool Discretion::allows(std::string_view message) const {
    return std::ranges::none_of(m_privateWords,
                                [&](const std::string& word) { return message.find(word) != std::string::npos; });
}

Refusal Discretion::refusalFor(const std::exception& error) const {
    if (dynamic_cast<const Error*>(&error) != nullptr && allows(error.what())) {
        return {400, error.what()};
    }
    m_log(error.what());
    return Refusal::ofOwnFailure();
}

} // namespace milliard::node
