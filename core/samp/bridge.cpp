#include "core/samp/bridge.h"

#include <QUuid>

namespace milliard::samp {
namespace {

Digest digestOf(std::span<const std::int64_t> places) {
    return Digest().with(std::string_view(reinterpret_cast<const char*>(places.data()), places.size_bytes()));
}

} // namespace

Expression Bridge::conditionOf(const TableState& table, const std::string& selection) {
    return selection.empty() ? Expression::literal(false) : *table.whereIn(selection);
}

Digest Bridge::definitionOf(const TableState& table, const std::string& selection) {
    if (selection.empty()) {
        return {};
    }
    const Expression condition = conditionOf(table, selection);
    Digest key = condition.digest();
    for (const ColumnInfo& column : table.table->info().columns) {
        key = column.revision != 0 && condition.mentions(column.name) ? key.with(column.revision) : key;
    }
    return key;
}

std::vector<Share> Bridge::sharesOf(const TableState& table) const {
    const std::scoped_lock lock(m_mutex);
    std::vector<Share> shares;
    for (const Tie& tie : m_ties) {
        if (tie.isHeld && tie.share.isOf(table)) {
            shares.push_back(tie.share);
        }
    }
    return shares;
}

Share Bridge::tied(Share share) {
    const std::scoped_lock lock(m_mutex);
    // Under one id, programs that got the same rows at different times also understand each other.
    const auto same = std::ranges::find_if(m_ties, [&](const Tie& tie) {
        return tie.share.hasRowsOf(share) && (share.url.empty() || share.url == tie.share.url);
    });
    if (same != m_ties.end()) {
        return same->share;
    }
    if (share.url.empty()) {
        share.id = "milliard-" + QUuid::createUuid().toString(QUuid::Id128).toStdString();
    }
    return m_ties.emplace_front(Tie{std::move(share), false}).share;
}

void Bridge::changeTie(const Share& share, const std::function<void(Tie&)>& change) {
    const std::scoped_lock lock(m_mutex);
    for (Tie& tie : m_ties) {
        if (tie.share.id == share.id && tie.share.hasRowsOf(share)) {
            change(tie);
        }
    }
}

void Bridge::markAsHeld(const Share& share) {
    changeTie(share, [](Tie& tie) { tie.isHeld = true; });
}

std::vector<Share> Bridge::markAsKnown(const TableState& table, const std::string& selection) {
    std::vector<Share> behind;
    for (const Digest definition = definitionOf(table, selection); const Share& share : sharesOf(table)) {
        changeTie(share, [&](Tie& tie) {
            if (std::exchange(tie.selection, definition) != definition) {
                behind.push_back(share);
            }
        });
    }
    return behind;
}

bool Bridge::hasNewsOf(const TableState& table, const std::string& selection) const {
    const std::scoped_lock lock(m_mutex);
    return std::ranges::any_of(m_ties, [&](const Tie& tie) {
        return tie.isHeld && tie.share.isOf(table) && tie.selection != definitionOf(table, selection);
    });
}

void Bridge::noteSent(const Share& share, std::span<const std::int64_t> places) {
    changeTie(share, [digest = digestOf(places)](Tie& tie) { tie.sentPlaces = digest; });
}

bool Bridge::isEcho(const Share& share, std::span<const std::int64_t> places) {
    bool isOurs = false;
    changeTie(share, [&, digest = digestOf(places)](Tie& tie) {
        isOurs = tie.sentPlaces == digest;
        if (!isOurs) {
            tie.sentPlaces.reset();
        }
    });
    return isOurs;
}

void Bridge::noteSent(SkyPosition position) {
    const std::scoped_lock lock(m_mutex);
    m_sentPosition = position;
}

bool Bridge::isEcho(SkyPosition position) {
    // Another program may have rounded it.
    constexpr double hair = 1e-5;
    const std::scoped_lock lock(m_mutex);
    if (m_sentPosition && separation(*m_sentPosition, position) > hair) {
        m_sentPosition.reset();
    }
    return m_sentPosition.has_value();
}

} // namespace milliard::samp
