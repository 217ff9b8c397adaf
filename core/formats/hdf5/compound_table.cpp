#include "core/formats/astropy_yaml.h"
#include "core/formats/hdf5/tables.h"

#include <fmt/format.h>

namespace milliard::hdf5 {
namespace {

std::vector<std::string> astropyLines(const Handle& group, const std::string& name, const Dataset& table,
                                      Opening& opening) {
    const std::string sibling = name + std::string(astropyMetaSuffix);
    return hasDataset(membersOf(group), sibling)
               ? textsOf(Dataset(group, sibling), opening)
               : textsAttribute(table.handle(), std::string(astropyMetaSuffix.substr(1)));
}

} // namespace

LoadedTable openCompoundTable(const Handle& group, const std::string& name, Opening& opening) {
    const Dataset dataset(group, name);
    std::vector<OpenedField> fields = dataset.openFields(opening);

    LoadedTable loaded{{describeTable(dataset.handle())}};
    loaded.table.info.rows = dataset.rows();
    for (OpenedField& field : fields) {
        loaded.table.info.columns.push_back(std::move(field.info));
        loaded.table.columns.push_back(std::move(field.column));
    }
    if (const std::vector<std::string> lines = astropyLines(group, name, dataset, opening); !lines.empty()) {
        try {
            const std::string yaml = fmt::format("{}", fmt::join(lines, "\n"));
            adoptLabels(loaded.table.info, parseAstropyYaml(yaml, "astropy's units are not used").table);
        } catch (const Error& error) {
            loaded.warnings.emplace_back(error.what());
        }
    }
    return loaded;
}

} // namespace milliard::hdf5
