#include "core/engine/derived/guest_column.h"

#include "core/engine/derived/overlays.h"
#include "core/engine/local_snapshot.h"
#include "core/expr/compile.h"

namespace milliard {
namespace {

class GuestColumn : public Column {
public:
    explicit GuestColumn(const Guest& guest)
        : m_pairing(LocalSnapshot::of(guest.pairs).pairing()), m_from(guest.from), m_to(guest.to),
          m_source(tableOf(guest.source)), m_condition(compileCondition(guest.condition, m_source->info)) {}

    const Digest& conditionKey() const { return m_condition->key; }

    Chunk read(RowRange rows, ChunkBuffer& buffer) const override {
        const std::span<std::uint8_t> flags = buffer.values<std::uint8_t>(rows.count);
        std::ranges::fill(flags, 0);
        std::vector<std::uint64_t> partners;
        std::vector<std::size_t> owners;
        const auto testPartners = [&] {
            Gather gather;
            gather.aimAt(partners, *m_source);
            gather.forEachFrame([&](Frame& frame, std::span<const std::uint32_t> places) {
                const Chunk holds = frame.evaluate(*m_condition);
                for (std::size_t index = 0; index < places.size(); ++index) {
                    flags[owners[places[index]]] |= holds.isNull(index) ? 0 : holds.values<std::uint8_t>()[index];
                }
            });
            partners.clear();
            owners.clear();
        };
        forEachPair(rows, [&](std::size_t index, std::uint64_t place) {
            const std::uint64_t partner = m_from == Party::Result ? place
                                          : m_from == Party::Left ? m_pairing.pairs[place].major
                                                                  : m_pairing.pairs[place].minor;
            // The source may have been opened again, and have become shorter.
            partners.push_back(std::cmp_less(partner, m_source->info.rows) ? partner : noRow);
            owners.push_back(index);
            if (partners.size() == maxChunkRows) {
                testPartners();
            }
        });
        testPartners();
        return {DataType::Bool, flags.size(), flags.data()};
    }

private:
    /// Calls `visit(index among the rows, place of a pair that has that row)`.
    template <class Visit>
    void forEachPair(RowRange rows, const Visit& visit) const {
        const std::span<const Entry> byRow =
            (m_to == Party::Right ? m_pairing.placesByRight : m_pairing.pairs).values();
        auto next = byRow.begin();
        for (std::size_t index = 0; index < rows.count; ++index) {
            const auto row = static_cast<std::uint64_t>(rows.rowAt(index));
            if (m_to == Party::Result) {
                if (row < byRow.size()) {
                    visit(index, row);
                }
                continue;
            }
            if (index == 0 || rows.picks != nullptr) {
                next = std::ranges::lower_bound(byRow, row, {}, &Entry::major);
            }
            for (; next != byRow.end() && next->major == row; ++next) {
                visit(index, m_to == Party::Right ? next->minor : static_cast<std::uint64_t>(next - byRow.begin()));
            }
        }
    }

    Pairing m_pairing;
    Party m_from;
    Party m_to;
    std::shared_ptr<const Table> m_source;
    StepPtr m_condition;
};

/// The source's rows are the host's, though the host may have grown since.
void addColumnBeside(Table& host, const Guest& guest) {
    const Table& source = *tableOf(guest.source);
    const auto found = std::ranges::find(source.info.columns, guest.condition.name(), &ColumnInfo::name);
    if (found == source.info.columns.end() || !found->isReadable()) {
        fail("the column {} is missing", quotedName(guest.name));
    }
    ColumnInfo& column = host.info.columns.emplace_back(*found);
    column.name = guest.name;
    column.mayHoldNulls = true;
    column.revision = LocalSnapshot::of(guest.source).content().with(guest.condition.digest()).low | 1;
    const ColumnPtr& values = source.columns[found - source.info.columns.begin()];
    host.columns.push_back(host.info.rows > source.info.rows ? withNullRows(values, column, source.info.rows) : values);
    host.checkIntact = allOf({host.checkIntact, source.checkIntact});
}

} // namespace

void addGuestColumn(Table& host, const Guest& guest) {
    if (!guest.pairs) {
        addColumnBeside(host, guest);
        return;
    }
    const auto column = std::make_shared<GuestColumn>(guest);
    const Table& source = *tableOf(guest.source);
    const Digest revision = LocalSnapshot::of(guest.pairs)
                                .content()
                                .with(source.fingerprint)
                                .with(source.info.rows)
                                .with(column->conditionKey())
                                .with(guest.from)
                                .with(guest.to);
    host.info.columns.push_back({.name = guest.name,
                                 .type = DataType::Bool,
                                 .description = "whether a partner is selected",
                                 .mayHoldNulls = false,
                                 .revision = revision.low | 1});
    host.columns.push_back(column);
    host.checkIntact = allOf({host.checkIntact, source.checkIntact});
}

} // namespace milliard
