#include "core/formats/csv/csv.h"
#include "core/formats/csv/encoding.h"
#include "core/formats/csv/importer.h"
#include "core/formats/csv/sidecar.h"
#include "core/formats/import.h"

namespace milliard::csv {
namespace {

/// Part of the cache's keys: raise it when a file would be read differently.
constexpr int parserVersion = 2;

void importFile(const Input& input, const Sidecar& sidecar, const ReadContext& context, CacheWriter& entry) {
    const auto [inflating, parsing] = input.divide(context.progress);
    const MappedFilePtr file = inUtf8(input.contents(Input::Keep::No, inflating), context.options.encoding, inflating);
    const auto size = static_cast<double>(file->bytes().size());
    for (Section& section : findSections({file->bytes(), input.name()})) {
        sidecar.describe(section);
        const Progress part = parsing.part(static_cast<double>(section.start.offset) / size,
                                           static_cast<double>(section.text.bytes.size()) / size);
        importSection(*file, section, {context.executor, part, context.options}, entry);
    }
}

class TextReader : public Reader {
public:
    FormatInfo info() const override {
        return {"Text", {".csv", ".tsv", ".ecsv", ".txt", ".dat", ".tab", ".cat", ".asc", ".tbl", ".mrt"}};
    }

    bool recognises(std::string_view start) const override {
        return start.substr(0, 4096).find('\0') == std::string_view::npos || !encodingOf(start, "").empty();
    }

    bool takesOptions() const override { return true; }

    void checkRewritable(const Input& input, const Progress& /*progress*/) const override {
        if (input.start().starts_with('#') && !input.start().starts_with("# %ECSV")) {
            fail("the comments at its top would be lost");
        }
    }

    std::vector<TableEntry> tables(const Input& input, const ReadContext& context) const override {
        const Sidecar sidecar = readSidecar(*input.file());
        const Digest key = input.file()
                               ->fingerprint()
                               .with("text")
                               .with(parserVersion)
                               .with(sidecar.digest)
                               .with(context.options.text());
        return asEntries(
            importOnce(*input.file(), key, [&](CacheWriter& entry) { importFile(input, sidecar, context, entry); }));
    }
};

} // namespace

std::shared_ptr<const Reader> makeReader() {
    return std::make_shared<TextReader>();
}

} // namespace milliard::csv
