#include "core/formats/hdf5/amend.h"
#include "core/formats/hdf5/hdf5_format.h"
#include "core/formats/hdf5/tables.h"

#include <set>

namespace milliard::hdf5 {
namespace {

/// The names of a group's datasets that have rows.
struct Datasets {
    std::vector<std::string> columns;
    std::set<std::string> compounds;
};

Datasets datasetsIn(const Handle& group, const std::vector<Member>& members) {
    Datasets found;
    for (const Member& member : members) {
        if (member.isGroup || member.name.ends_with(astropyMetaSuffix)) {
            continue;
        }
        if (const Dataset dataset(group, member.name); dataset.isCompound()) {
            found.compounds.insert(member.name);
        } else if (dataset.hasRows()) {
            found.columns.push_back(member.name);
        }
    }
    return found;
}

/// An AMUSE particle set has its keys beside a group of their attributes.
Table openAmuseTable(const Handle& group, Opening& opening) {
    const Handle attributes = openMember(group, "attributes");
    std::vector<ColumnPlan> plans = plainColumns(attributes, datasetsIn(attributes, membersOf(attributes)).columns);
    plans.push_back(datasetColumn(Dataset(group, "keys"), "keys"));
    return assemble(describeTable(group), plans, opening);
}

/// Walks a file's groups, depth first and in name order, and notes each table.
class TableFinder {
public:
    TableFinder(MappedFilePtr file, const Digest& fingerprint)
        : m_file(std::move(file)), m_fingerprint(fingerprint), m_context("cannot read " + m_file->name()) {}

    std::vector<TableEntry> find() {
        withLibrary(m_context, [this] {
            const Handle file(H5Fopen(m_file->absolutePath().c_str(), H5F_ACC_RDONLY, fileAccess()));
            const Handle& root = m_root.emplace(openMember(file, "/"));
            H5O_info_t object{};
            check(H5Oget_info2(root, &object, H5O_INFO_BASIC));
            m_visited.insert(object.addr);
            visit(root, "/", 0);
        });
        return std::move(m_entries);
    }

private:
    static constexpr int deepestGroup = 100;

    void visit(const Handle& group, const std::string& path, int depth) {
        if (const auto version = integerAttribute(group, "milliard_format"); version > formatVersion) {
            fail("{}: it has version {} of the native format, and needs a newer Milliard; this one knows version {}",
                 m_context, *version, formatVersion);
        }
        const std::vector<Member> members = membersOf(group);
        const auto openWhole = isVaexTable(group, members)                                      ? openVaexTable
                               : textAttribute(group, "pandas_type") == "frame"                 ? openPandasTable
                               : hasDataset(members, "keys") && hasGroup(members, "attributes") ? openAmuseTable
                                                                                                : nullptr;
        if (openWhole != nullptr) {
            add(path, [=](Opening& opening) { return LoadedTable{openWhole(group, opening)}; });
            return;
        }

        const Datasets datasets = datasetsIn(group, members);
        if (!datasets.columns.empty()) {
            add(path, [=, root = *m_root](Opening& opening) {
                std::vector<ColumnPlan> plans = plainColumns(group, datasets.columns);
                addGadgetMasses(plans, root, path);
                return LoadedTable{assemble(describeTable(group), plans, opening)};
            });
        }
        for (const Member& member : members) {
            const std::string memberPath = (depth == 0 ? path : path + "/") + member.name;
            const bool isPyTablesIndex = member.name.starts_with("_i_");
            if (datasets.compounds.contains(member.name)) {
                add(memberPath, std::bind_front(openCompoundTable, group, member.name));
            } else if (member.isGroup && !isPyTablesIndex && depth < deepestGroup &&
                       m_visited.insert(member.address).second) {
                visit(openMember(group, member.name), memberPath, depth + 1);
            }
        }
    }

    void add(const std::string& path, const std::function<LoadedTable(Opening&)>& open) {
        const auto openLocked = [open, file = m_file, fingerprint = m_fingerprint,
                                 context = m_context](const Executor& executor, const Progress& progress) {
            Opening opening{file, fingerprint, executor, progress, {[file] { file->checkIntact(); }}};
            LoadedTable loaded = withLibrary(context, [&] { return open(opening); });
            loaded.table.checkIntact = allOf(std::move(opening.checks));
            return loaded;
        };
        m_entries.push_back({path, openLocked});
    }

    MappedFilePtr m_file;
    Digest m_fingerprint;
    std::string m_context;
    std::optional<Handle> m_root;
    std::set<haddr_t> m_visited;
    std::vector<TableEntry> m_entries;
};

class Hdf5Reader : public Reader {
public:
    FormatInfo info() const override { return {"HDF5", {".hdf5", ".h5", ".hdf"}}; }

    Amender amender() const override { return amend; }

    bool recognises(std::string_view bytes) const override {
        // A user block of 512 bytes times a power of two may come first.
        for (std::size_t offset = 0; offset < bytes.size(); offset = std::max<std::size_t>(512, 2 * offset)) {
            if (bytes.substr(offset).starts_with("\x89HDF\r\n\x1a\n")) {
                return true;
            }
        }
        return false;
    }

    std::vector<TableEntry> tables(const Input& input, const ReadContext& context) const override {
        return TableFinder(input.contents(Input::Keep::InCache, context.progress), input.file()->fingerprint()).find();
    }
};

} // namespace

std::shared_ptr<const Reader> makeReader() {
    return std::make_shared<Hdf5Reader>();
}

} // namespace milliard::hdf5
