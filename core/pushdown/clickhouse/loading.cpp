#include "core/base/text.h"
#include "core/pushdown/clickhouse/clickhouse.h"
#include "core/pushdown/clickhouse/columns.h"
#include "core/pushdown/clickhouse/native.h"

#include <QRegularExpression>
#include <fmt/format.h>

#include <numeric>
#include <random>
#include <set>

namespace milliard::clickhouse {
namespace {

constexpr std::string_view ownLayout = "create the tables yourself, and the empty Distributed one will be filled";

bool takesAsItIs(const StoredColumn& stored, const ColumnInfo& given) {
    const std::string_view type = unwrapped(stored.type, "Nullable");
    if (stored.info.type == DataType::Time) {
        return given.type == DataType::Time && stored.info.timeUnit == given.timeUnit &&
               unwrapped(type, "LowCardinality") == type && digitsOfSeconds(type).value_or(0) % 3 == 0;
    }
    return type == storedTypeOf(given.type) || (type == "Bool" && given.type == DataType::Bool);
}

class Loader {
public:
    Loader(const Source& destination, IfExists ifExists, const Progress& progress)
        : m_address(destination), m_progress(progress), m_entry(m_address.url(), progress),
          m_exists(!columnsOf(m_address, m_entry, progress).empty()),
          m_fillsExisting(m_exists && ifExists == IfExists::Refuse) {
        if (m_fillsExisting && rowsIn(m_address.table) != "0") {
            fail("{} exists already; --force replaces it", destination.text());
        }
    }

    void load(const RowSource& rows) {
        for (const ColumnInfo& column : rows.info().columns) {
            if (column.isArray()) {
                fail("the array {} cannot be loaded into ClickHouse; choose columns, such as its elements",
                     quotedName(column.name));
            }
        }
        if (m_fillsExisting) {
            fillExisting(rows);
        } else {
            create(rows);
        }
    }

private:
    void fillExisting(const RowSource& rows) {
        const std::vector<BlockWriter::Field> fields = fieldsIn(m_address.table, rows.info());
        try {
            fill(m_address.table, fields, rows);
        } catch (const Error& error) {
            fail("{}; {} may now hold some of the rows", error.what(), m_address.table);
        }
    }

    /// The tables get names of their own, and only the last step gives one the name that was asked for.
    void create(const RowSource& rows) {
        std::vector<std::string> columns(rows.info().columns.size());
        std::ranges::transform(rows.info().columns, columns.begin(), declarationOf);
        const auto creation = [&](const std::string& name, const std::string& engine) {
            return fmt::format("CREATE TABLE {} ({}) ENGINE = {}", m_address.qualified(name), fmt::join(columns, ", "),
                               engine);
        };
        const std::string merging = "MergeTree ORDER BY tuple()";
        const std::string part = fmt::format("milliard_part_{:08x}", std::random_device()());
        const std::string pending = part + "_pending";
        const std::string cluster = chosenCluster();
        const std::vector<Client> shards = cluster.empty() ? std::vector<Client>() : shardsOf(cluster);
        std::optional<std::string> replacedPart = partOfExisting();
        if (replacedPart && otherTableOver(*replacedPart, shards)) {
            replacedPart.reset();
        }
        if (const std::optional<std::string> other =
                m_exists ? otherTableOver(m_address.table, shards) : std::nullopt) {
            fail("{} holds rows of the Distributed table {}, and is not replaced", m_address.table, *other);
        }
        try {
            for (const Client& shard : shards) {
                shard.execute(creation(part, merging), m_progress);
            }
            m_entry.execute(creation(pending, cluster.empty()
                                                  ? merging
                                                  : fmt::format("Distributed({}, {}, {}, rand())", textLiteral(cluster),
                                                                textLiteral(m_address.database), part)),
                            m_progress);
            fill(pending, fieldsIn(pending, rows.info()), rows);
        } catch (...) {
            dropWhereUp({m_entry}, pending);
            dropWhereUp(shards, part);
            throw;
        }
        if (m_exists) {
            m_entry.execute("DROP TABLE " + m_address.qualified(m_address.table), {});
        }
        m_entry.execute(
            fmt::format("RENAME TABLE {} TO {}", m_address.qualified(pending), m_address.qualified(m_address.table)),
            {});
        if (replacedPart) {
            dropWhereUp(shards, *replacedPart);
        }
    }

    void dropWhereUp(const std::vector<Client>& servers, const std::string& table) const {
        for (const Client& server : servers) {
            try {
                server.execute("DROP TABLE IF EXISTS " + m_address.qualified(table), {});
            } catch (const Error&) {
                continue;
            }
        }
    }

    /// The shards' table under the one that is to be replaced, if an earlier load has made it.
    std::optional<std::string> partOfExisting() const {
        static const QRegularExpression ours("^Distributed\\(.*(milliard_part_[0-9a-f]{8})");
        const auto engines =
            m_entry.texts(fmt::format("SELECT engine_full FROM system.tables WHERE database = {} AND name = {}",
                                      textLiteral(m_address.database), textLiteral(m_address.table)),
                          1, m_progress);
        const QRegularExpressionMatch match = ours.match(QString::fromStdString(engines.empty() ? "" : engines[0][0]));
        return match.hasMatch() ? std::optional(match.captured(1).toStdString()) : std::nullopt;
    }

    /// A Distributed table that reads `table`, other than the one that is to be replaced.
    std::optional<std::string> otherTableOver(const std::string& table, std::vector<Client> servers) const {
        const QRegularExpression reads("^Distributed\\([^,]*,[^,]*, *['`]?" +
                                       QRegularExpression::escape(QString::fromStdString(table)) + "['`]?[,)]");
        servers.push_back(m_entry);
        for (const Client& server : servers) {
            for (const auto& row :
                 server.texts("SELECT database, name, engine_full FROM system.tables", 3, m_progress)) {
                const bool isReplaced =
                    server.url() == m_entry.url() && row[0] == m_address.database && row[1] == m_address.table;
                if (!isReplaced && reads.match(QString::fromStdString(row[2])).hasMatch()) {
                    return row[1];
                }
            }
        }
        return std::nullopt;
    }

    /// Empty for a server on its own. The clusters named test_… are those of ClickHouse's sample configuration.
    std::string chosenCluster() const {
        std::set<std::string> names;
        for (const auto& row : m_entry.texts("SELECT cluster FROM system.clusters WHERE is_local", 1, m_progress)) {
            if (m_address.cluster.empty() ? !row[0].starts_with("test_") : row[0] == m_address.cluster) {
                names.insert(row[0]);
            }
        }
        if (names.size() > 1) {
            fail("{} is in the clusters {}; end the address with ?cluster=NAME", m_entry.url(), fmt::join(names, ", "));
        }
        if (names.empty() && !m_address.cluster.empty()) {
            fail("{} is in no cluster named {}", m_entry.url(), m_address.cluster);
        }
        return names.empty() ? "" : *names.begin();
    }

    /// Without ZooKeeper, a table is made on each shard by itself. The cluster lists only their native ports, so a
    /// shard's HTTP port is taken to be as far from that as on the server that was named.
    std::vector<Client> shardsOf(const std::string& cluster) const {
        const std::string ofCluster = "FROM system.clusters WHERE cluster = " + textLiteral(cluster);
        const auto members =
            m_entry.texts("SELECT shard_num, replica_num, host_name, port, is_local " + ofCluster, 5, m_progress);
        const auto portOf = [](const std::vector<std::string>& member) { return numberIn<int>(member[3]).value_or(0); };
        int distance = 0;
        for (const std::vector<std::string>& member : members) {
            distance = member[4] == "1" ? m_address.port - portOf(member) : distance;
            if (member[1] != "1") {
                fail("the cluster {} has replicas; {}", cluster, ownLayout);
            }
        }
        std::vector<Client> shards;
        for (const std::vector<std::string>& member : members) {
            try {
                const Client& shard = shards.emplace_back(
                    member[4] == "1" ? m_entry
                                     : Client(m_address.urlAt(member[2], portOf(member) + distance), m_progress));
                const auto own = shard.texts("SELECT shard_num " + ofCluster + " AND is_local", 1, m_progress);
                if (own.size() != 1 || own[0][0] != member[0]) {
                    fail("{} is another server", shard.url());
                }
            } catch (const Error& error) {
                fail("cannot make a table on shard {} of {}: {}; start it, or {}", member[0], cluster, error.what(),
                     ownLayout);
            }
        }
        return shards;
    }

    std::vector<BlockWriter::Field> fieldsIn(const std::string& table, const TableInfo& given) const {
        Address address = m_address;
        address.table = table;
        const std::vector<StoredColumn> stored = columnsOf(address, m_entry, m_progress);
        std::vector<BlockWriter::Field> fields;
        for (const ColumnInfo& column : given.columns) {
            const auto found =
                std::ranges::find(stored, column.name, [](const StoredColumn& each) { return each.info.name; });
            if (found == stored.end()) {
                fail("{} has no column {}", table, quotedName(column.name));
            }
            if (!takesAsItIs(*found, column)) {
                fail("{} holds {} as {}, and not as {}", table, quotedName(column.name), found->type,
                     storedTypeOf(column.type));
            }
            fields.push_back({found->name, found->type});
        }
        for (const StoredColumn& column : stored) {
            if (!column.mayBeLeftOut && std::ranges::count(given.columns, column.info.name, &ColumnInfo::name) == 0) {
                fail("{} also has the column {}, for which ClickHouse would make up values", table,
                     quotedName(column.info.name));
            }
        }
        return fields;
    }

    void fill(const std::string& table, const std::vector<BlockWriter::Field>& fields, const RowSource& rows) const {
        constexpr std::size_t blockBytes = std::size_t{32} << 20;
        std::vector<std::string> names(fields.size());
        std::ranges::transform(fields, names.begin(),
                               [](const BlockWriter::Field& each) { return identifier(each.name); });
        BlockWriter writer(fields);
        const auto send = [&] {
            if (const std::string block = writer.take(); !block.empty()) {
                m_entry.execute(fmt::format("INSERT INTO {} ({}) FORMAT Native\n{}", m_address.qualified(table),
                                            fmt::join(names, ", "), block),
                                m_progress);
            }
        };
        std::vector<std::size_t> places(fields.size());
        std::iota(places.begin(), places.end(), 0);
        const auto take = [&](std::size_t count, std::span<const Chunk> columns) {
            writer.add(count, columns);
            if (writer.bytes() >= blockBytes) {
                send();
            }
        };
        rows.read(places, take, m_progress);
        send();
        if (const std::string held = rowsIn(table); held != std::to_string(rows.info().rows)) {
            fail("{} rows were sent to {}, but it holds {}", rows.info().rows, m_entry.url(), held);
        }
    }

    std::string rowsIn(const std::string& table) const {
        const auto count = m_entry.texts("SELECT count() FROM " + m_address.qualified(table), 1, m_progress);
        return count.empty() ? "none" : count[0][0];
    }

    Address m_address;
    const Progress& m_progress;
    Client m_entry;
    bool m_exists;
    bool m_fillsExisting;
};

} // namespace

void checkDestination(const Source& destination, IfExists ifExists) {
    const Progress quiet;
    const Loader loader(destination, ifExists, quiet);
}

void load(const RowSource& rows, const Source& destination, IfExists ifExists, const Progress& progress) {
    Loader(destination, ifExists, progress).load(rows);
}

} // namespace milliard::clickhouse
