#include "core/formats/astropy_yaml.h"
#include "core/formats/hdf5/tables.h"
#include "core/table/decoded_columns.h"

#include <fmt/format.h>

#include <algorithm>

namespace milliard::hdf5 {
namespace {

/// astropy writes a masked column as two members, NAME and NAME.mask.
void applyMasks(std::vector<OpenedField>& fields) {
    for (std::size_t place = fields.size(); place-- > 0;) {
        const OpenedField& mask = fields[place];
        if (!mask.info.name.ends_with(".mask") || mask.info.type != DataType::Bool || !mask.column) {
            continue;
        }
        const auto values = std::ranges::find_if(fields, [&](const OpenedField& field) {
            return field.column && field.info.name + ".mask" == mask.info.name && field.info.shape == mask.info.shape;
        });
        if (values != fields.end()) {
            values->column = masked(values->column, mask.column);
            values->info.mayHoldNulls = true;
            fields.erase(fields.begin() + static_cast<std::ptrdiff_t>(place));
        }
    }
}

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
    applyMasks(fields);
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
