#include "core/formats/hdf5/dataset.h"
#include "core/formats/hdf5/group_table.h"
#include "core/formats/hdf5/hdf5_format.h"

#include <set>

namespace milliard::hdf5 {
namespace {

/// Walks a file's groups, depth first and in name order, and notes each table.
class TableFinder {
public:
    explicit TableFinder(MappedFilePtr file) : m_file(std::move(file)), m_context("cannot read " + m_file->name()) {}

    std::vector<TableEntry> find() {
        withLibrary(m_context, [this] {
            const Handle file(H5Fopen(m_file->absolutePath().c_str(), H5F_ACC_RDONLY, fileAccess()));
            const Handle root = openMember(file, "/");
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
            fail("{}: it has version {} of Milliard's format, and this program reads up to version {}", m_context,
                 *version, formatVersion);
        }
        const std::vector<Member> members = membersOf(group);
        if (isVaexTable(group, members)) {
            add(path,
                [group, file = m_file](const Progress& progress) { return openVaexTable(group, file, progress); });
            return;
        }
        if (!textAttribute(group, "pandas_type").empty()) {
            m_entries.push_back({.name = path, .unsupportedKind = "a pandas table"});
            return;
        }

        std::vector<std::string> datasets;
        std::set<std::string> compounds;
        for (const Member& member : members) {
            if (member.isGroup || member.name.ends_with(".__table_column_meta__")) {
                continue;
            }
            if (const Dataset dataset(group, member.name); dataset.isCompound()) {
                compounds.insert(member.name);
            } else if (dataset.hasRows()) {
                datasets.push_back(member.name);
            }
        }
        if (!datasets.empty()) {
            add(path, [group, datasets, file = m_file](const Progress& progress) {
                return openPlainTable(group, datasets, file, progress);
            });
        }

        for (const Member& member : members) {
            const std::string memberPath = (depth == 0 ? path : path + "/") + member.name;
            const bool isPyTablesIndex = member.name.starts_with("_i_");
            if (compounds.contains(member.name)) {
                m_entries.push_back({.name = memberPath, .unsupportedKind = "a compound HDF5 dataset"});
            } else if (member.isGroup && !isPyTablesIndex && depth < deepestGroup &&
                       m_visited.insert(member.address).second) {
                visit(openMember(group, member.name), memberPath, depth + 1);
            }
        }
    }

    void add(const std::string& path, const std::function<Table(const Progress&)>& open) {
        m_entries.push_back({path, [open, context = m_context](const Executor& /*executor*/, const Progress& progress) {
                                 return LoadedTable{withLibrary(context, [&] { return open(progress); })};
                             }});
    }

    MappedFilePtr m_file;
    std::string m_context;
    std::set<haddr_t> m_visited;
    std::vector<TableEntry> m_entries;
};

class Hdf5Reader : public Reader {
public:
    FormatInfo info() const override { return {"HDF5", {".hdf5", ".h5"}}; }

    bool recognises(std::string_view bytes) const override {
        // A user block of 512 bytes times a power of two may come first.
        for (std::size_t offset = 0; offset < bytes.size(); offset = std::max<std::size_t>(512, 2 * offset)) {
            if (bytes.substr(offset).starts_with("\x89HDF\r\n\x1a\n")) {
                return true;
            }
        }
        return false;
    }

    std::vector<TableEntry> tables(const MappedFilePtr& file) const override { return TableFinder(file).find(); }
};

} // namespace

std::shared_ptr<const Reader> makeReader() {
    return std::make_shared<Hdf5Reader>();
}

} // namespace milliard::hdf5
