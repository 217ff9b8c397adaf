#include "core/formats/hdf5/amend.h"

#include "core/base/atomic_file.h"
#include "core/base/text.h"
#include "core/formats/hdf5/dataset_changes.h"
#include "core/formats/hdf5/hdf5_format.h"
#include "core/formats/hdf5/tables.h"
#include "core/table/output_file.h"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
namespace milliard::hdf5 {
namespace {

void removeAttribute(const Handle& object, const std::string& name) {
    if (H5Aexists(object, name.c_str()) > 0) {
        check(H5Adelete(object, name.c_str()));
    }
}

void replaceAttribute(const Handle& object, const std::string& name, const std::string& text) {
    removeAttribute(object, name);
    writeAttribute(object, name.c_str(), text);
}

/// A number stays one, in its type if that holds it.
void putEntry(const Handle& table, const HeaderEntry& entry) {
    const std::optional<double> number = numberIn<double>(entry.value);
    if (!number || numbersAttribute(table, entry.key).size() != 1) {
        replaceAttribute(table, entry.key, entry.value);
        return;
    }
    check(H5Awrite(Handle(H5Aopen(table, entry.key.c_str(), H5P_DEFAULT)), H5T_NATIVE_DOUBLE, &*number));
    if (numbersAttribute(table, entry.key)[0] != *number) {
        removeAttribute(table, entry.key);
        const Handle wider(H5Acreate2(table, entry.key.c_str(), H5T_IEEE_F64LE, Handle(H5Screate(H5S_SCALAR)),
                                      H5P_DEFAULT, H5P_DEFAULT));
        check(H5Awrite(wider, H5T_NATIVE_DOUBLE, &*number));
    }
}

void relabel(const Handle& columns, const std::string& member, const ColumnInfo& before, const ColumnInfo& after) {
    const Handle object = openMember(columns, member);
    for (const auto& [name, label] :
         {std::pair("unit", &ColumnInfo::unit), {"ucd", &ColumnInfo::ucd}, {"description", &ColumnInfo::description}}) {
        if (before.*label != after.*label) {
            replaceAttribute(object, name, after.*label);
        }
    }
    if (before.unit != after.unit && H5Aexists(object, "units") > 0) {
        replaceAttribute(object, "units", after.unit);
    }
    if (before.name == after.name) {
        return;
    }
    const bool needsAlias =
        after.name.find_first_of("/,") != std::string::npos || H5Lexists(columns, after.name.c_str(), H5P_DEFAULT) != 0;
    replaceAttribute(object, "alias", needsAlias ? after.name : "");
    if (!needsAlias) {
        check(H5Lmove(columns, member.c_str(), columns, after.name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
    }
}

/// The member of `group` that holds each column.
std::vector<Member> membersFor(const Handle& group, const std::vector<ColumnInfo>& columns) {
    std::map<std::string, Member> byName;
    for (const Member& member : membersOf(group)) {
        const std::string alias = textAttribute(openMember(group, member.name), "alias");
        byName.emplace(alias.empty() ? member.name : alias, member);
    }
    std::vector<Member> members;
    for (const ColumnInfo& column : columns) {
        const auto found = byName.find(column.name);
        if (found == byName.end()) {
            fail("a table of this layout cannot be changed where it lies");
        }
        members.push_back(found->second);
    }
    return members;
}

class Amendment {
public:
    Amendment(const std::filesystem::path& copy, const Changes& changes, const Executor& executor,
              const Progress& progress)
        : m_copy(copy), m_changes(changes), m_after(changes.after.info), m_executor(executor), m_progress(progress) {}

    void run() const {
        const Handle access = fileAccess();
        check(H5Pset_alignment(access, 64, 64));
        const Handle file(H5Fopen(m_copy.c_str(), H5F_ACC_RDWR, access));
        const std::string& path = m_changes.before.name;
        const bool isRecords = H5Iget_type(openMember(file, path)) == H5I_DATASET;
        if (isRecords && isResized()) {
            resizeDataset(file, path, static_cast<hsize_t>(m_after.rows));
        }
        const Handle table = openMember(file, path);
        for (std::size_t index = 0; isRecords && index < m_after.columns.size(); ++index) {
            writeColumn(table, m_changes.before.columns[index].name, index);
        }
        if (!isRecords) {
            amendColumns(isVaexTable(table, membersOf(table)) ? openMember(table, "columns") : table);
        }
        for (const HeaderEntry& entry : m_changes.removedEntries) {
            if (std::ranges::count(m_changes.addedEntries, entry.key, &HeaderEntry::key) == 0) {
                removeAttribute(table, entry.key);
            }
        }
        for (const HeaderEntry& entry : m_changes.addedEntries) {
            putEntry(table, entry);
        }
        // A Handle cannot report that closing failed.
        check(H5Fflush(file, H5F_SCOPE_LOCAL));
    }

private:
    bool isResized() const { return m_after.rows != m_changes.before.rows; }

    void writeColumn(const Handle& dataset, const std::string& member, std::size_t column) const {
        m_changes.forEachRun(column, m_progress, [&](RowRange rows, const Chunk& values) {
            writeValues(dataset, member, rows.first, values);
        });
        // The new cells of other arrays are zeros, or empty.
        if (const ColumnInfo& info = m_after.columns[column]; info.isArray() && !info.isRagged && info.isReadable() &&
                                                              isFloat(info.type) &&
                                                              m_after.rows > m_changes.before.rows) {
            writeNans(dataset, member, m_changes.before.rows, m_progress);
        }
    }

    void amendColumns(const Handle& columns) const {
        const std::vector<Member> members = membersFor(columns, m_changes.before.columns);
        std::vector<std::size_t> rewritten;
        for (std::size_t index = 0; index < members.size(); ++index) {
            if (!m_after.columns[index].isReadable() || (!isResized() && m_changes.runs[index].empty())) {
                continue;
            }
            if (members[index].isGroup) {
                rewritten.push_back(index);
                continue;
            }
            if (isResized()) {
                resizeDataset(columns, members[index].name, static_cast<hsize_t>(m_after.rows));
            }
            writeColumn(openMember(columns, members[index].name), {}, index);
        }
        if (!rewritten.empty()) {
            rewrite(columns, members, rewritten);
        }

        std::vector<std::string_view> order;
        for (std::size_t index = 0; index < members.size(); ++index) {
            relabel(columns, members[index].name, m_changes.before.columns[index], m_after.columns[index]);
            order.emplace_back(m_after.columns[index].name.find(',') == std::string::npos ? m_after.columns[index].name
                                                                                          : members[index].name);
        }
        if (!std::ranges::equal(m_changes.before.columns, m_after.columns, {}, &ColumnInfo::name, &ColumnInfo::name)) {
            replaceAttribute(columns, "column_order", fmt::format("{}", fmt::join(order, ",")));
        }
    }

    /// In vaex's layout, strings and masks change their size with their values. So these columns are written to a
    /// native file, whose datasets take the place of the old ones.
    void rewrite(const Handle& columns, const std::vector<Member>& members,
                 const std::vector<std::size_t>& places) const {
        const std::unique_ptr<RowSource> rows = rowsOf(m_changes.after, places);
        const AtomicFile native(m_copy);
        withoutLibrary([&] {
            OutputFile output(native.temporaryPath(), m_copy);
            makeWriter()->write(*rows, output, m_executor, m_progress);
        });
        for (const std::size_t place : places) {
            const Handle column = openMember(columns, members[place].name);
            removeAttribute(column, "type");
            for (const char* part : {"data", "indices", "mask", "null_bitmap", "dictionary"}) {
                if (H5Lexists(column, part, H5P_DEFAULT) > 0) {
                    check(H5Ldelete(column, part, H5P_DEFAULT));
                }
            }
        }
        const Handle fresh =
            openMember(Handle(H5Fopen(native.temporaryPath().c_str(), H5F_ACC_RDONLY, fileAccess())), "/table/columns");
        const std::vector<Member> written = membersFor(fresh, rows->info().columns);
        for (std::size_t index = 0; index < places.size(); ++index) {
            const Handle from = openMember(fresh, written[index].name);
            for (const Member& part : membersOf(from)) {
                m_progress.throwIfCancelled();
                check(H5Ocopy(from, part.name.c_str(), openMember(columns, members[places[index]].name),
                              part.name.c_str(), H5P_DEFAULT, H5P_DEFAULT));
            }
        }
    }

    const std::filesystem::path& m_copy;
    const Changes& m_changes;
    const TableInfo& m_after;
    const Executor& m_executor;
    const Progress& m_progress;
};

} // namespace

void amend(const std::filesystem::path& copy, std::size_t /*place*/, const Changes& changes, const Executor& executor,
           const Progress& progress) {
    withLibrary("its copy cannot be changed", [&] { Amendment(copy, changes, executor, progress).run(); });
}

} // namespace milliard::hdf5
