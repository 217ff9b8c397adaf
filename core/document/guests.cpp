#include "core/document/workspace.h"

#include "core/document/name_uses.h"
#include <algorithm>
#include <set>

namespace milliard {

// How selections flow between the tables of a join or a match.

namespace {

/// The guests that one table should have.
class GuestList {
public:
    explicit GuestList(const TableState& host) : m_host(host), m_selections(host.selections) {
        std::erase_if(m_selections, std::mem_fn(&NamedSelection::isGuest));
    }

    void invite(const TableState& source, const TableRef& pairs, Party from, Party to) {
        for (const NamedSelection& named : source.selections) {
            const Expression condition = *source.where(named.rows());
            // Passing a guest on could lead in a circle.
            if (source.usesGuests(condition)) {
                continue;
            }
            const std::string name = freeName(source.title + "." + named.name);
            const NamedSelection* earlier = m_host.findSelection(name);
            m_guests.push_back(
                {name, pairs, from, to, source.usesAnnexes(condition) ? source.annexed : source.stored, condition});
            m_selections.push_back(earlier != nullptr ? *earlier
                                                      : NamedSelection{.name = name,
                                                                       .selection = Selection(Expression::named(name)),
                                                                       .colour = named.colour,
                                                                       .isGuest = true});
        }
    }

    /// A guest that differs from an earlier one only by its name is that one, after its selection or table was renamed.
    void passOnNewNames(Workspace& workspace, TableState& host) const {
        for (Guest earlier : host.guests()) {
            const std::string name = earlier.name;
            const auto shown = std::ranges::find(host.selections, name, &NamedSelection::name);
            if (shown == host.selections.end() || std::ranges::count(m_guests, name, &Guest::name) > 0) {
                continue;
            }
            for (const Guest& guest : m_guests) {
                earlier.name = guest.name;
                if (earlier == guest && host.findSelection(guest.name) == nullptr) {
                    followNewName(workspace, host, name, guest.name);
                    shown->name = guest.name;
                    break;
                }
            }
        }
    }

    /// Returns whether a guest has gone.
    bool seatIn(TableState& host) {
        const bool hasLost = std::ranges::any_of(host.selections, [this](const NamedSelection& named) {
            return std::ranges::count(m_selections, named.name, &NamedSelection::name) == 0;
        });
        host.host(m_guests);
        host.selections = std::move(m_selections);
        return hasLost;
    }

private:
    std::string freeName(const std::string& stem) const {
        for (int number = 1;; ++number) {
            std::string name = number == 1 ? stem : fmt::format("{}_{}", stem, number);
            if (std::ranges::count(m_selections, name, &NamedSelection::name) +
                    std::ranges::count(m_host.virtualColumns, name, &Definition::name) +
                    std::ranges::count(m_host.annexes, name, &Guest::name) +
                    std::ranges::count(m_host.info().columns, name, &ColumnInfo::name) ==
                0) {
                return name;
            }
        }
    }

    const TableState& m_host;
    std::vector<NamedSelection> m_selections;
    std::vector<Guest> m_guests;
};

GuestList guestsOf(const TableState& host, const Workspace& workspace) {
    GuestList list(host);
    for (const TableState& result : workspace.tables) {
        if (!result.link) {
            continue;
        }
        const std::array parties{std::pair(Party::Left, result.link->left), std::pair(Party::Right, result.link->right),
                                 std::pair(Party::Result, result.id)};
        for (const auto& [to, hostId] : parties) {
            for (const auto& [from, sourceId] : parties) {
                if (const TableState* source = workspace.findTable(sourceId);
                    hostId == host.id && sourceId != hostId && source != nullptr) {
                    list.invite(*source, withoutEdits(result.stored), from, to);
                }
            }
        }
    }
    return list;
}

} // namespace

void Workspace::dropUnusedAnnexes() {
    for (TableState& state : tables) {
        std::vector<Guest> guests = state.guests();
        std::erase_if(state.annexes, [&](const Guest& annex) {
            bool isUsed = state.filter && state.filter->condition.mentions(annex.name);
            forEachUse(*this, state,
                       [&](const Expression& use, const std::string&) { isUsed |= use.mentions(annex.name); });
            return !isUsed;
        });
        state.host(std::move(guests));
    }
}

void Workspace::settleGuests() {
    for (TableState& state : tables) {
        state.host(state.guests());
    }
    for (TableState& host : tables) {
        guestsOf(host, *this).passOnNewNames(*this, host);
        if (guestsOf(host, *this).seatIn(host)) {
            try {
                check(host.id);
            } catch (const Error& error) {
                fail("the table {} still uses a selection that it gets from a linked one: {}", host.title,
                     error.what());
            }
        }
    }
}

} // namespace milliard
