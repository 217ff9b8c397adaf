#include "core/formats/input.h"

#include "core/formats/gzip.h"
#include "core/table/cache_entry.h"

namespace milliard {

Input::Input(const std::filesystem::path& path, const std::string& name) {
    const auto file = std::make_shared<MappedFile>(path);
    if (!name.empty()) {
        file->setName(name);
    }
    m_file = file;
    if (isCompressed()) {
        m_start.resize(std::size_t{8} << 10);
        m_start.resize(Inflater(file->bytes(), "cannot read " + file->name()).read(m_start));
    }
}

bool Input::isCompressed() const {
    return m_file->bytes().starts_with(gzipMagic);
}

MappedFilePtr Input::contents(Keep keep, const Progress& progress) const {
    if (!isCompressed()) {
        return m_file;
    }
    const std::string entryName = m_file->fingerprint().hex() + ".inflated";
    const auto named = [this](const std::shared_ptr<MappedFile>& inflated) {
        inflated->setName(name());
        return inflated;
    };
    if (const auto known = findEntry(entryName)) {
        return named(known);
    }
    const std::string_view compressed = m_file->bytes();
    PendingEntry entry(entryName, compressed.size());

    Inflater inflater(compressed, "cannot read " + name());
    std::string block(std::size_t{1} << 20, '\0');
    for (std::size_t bytes = block.size(); bytes == block.size();) {
        const std::string_view rest = inflater.rest();
        bytes = inflater.read(block);
        entry.file().append({block.data(), bytes});
        m_file->release(rest.substr(0, rest.size() - inflater.rest().size()));
        progress.report(1 - static_cast<double>(rest.size()) / static_cast<double>(compressed.size()));
    }
    m_file->checkIntact();
    return named(keep == Keep::InCache ? entry.commit() : entry.mapSoFar());
}

std::pair<Progress, Progress> Input::divide(const Progress& progress) const {
    const double share = isCompressed() ? 0.6 : 0;
    return {progress.part(0, share), progress.part(share, 1)};
}

} // namespace milliard
