#include "core/engine/local_snapshot.h"

#include "core/engine/derivation_json.h"
#include "core/engine/derived/guest_column.h"
#include "core/expr/vector_maths.h"

#include <nlohmann/json.hpp>

namespace milliard {

LocalSnapshot::LocalSnapshot(std::shared_ptr<const Table> table, std::string source, FileStamp stamp)
    : m_table(std::move(table)), m_source(std::move(source)), m_stamp(stamp), m_content(m_table->fingerprint) {
    // Each opening is a version of its own, since the file may have changed in between.
    static std::atomic<std::uint64_t> openings = 0;
    m_identity = Digest().with(std::string_view(m_source)).with(openings++);
}

LocalSnapshot::LocalSnapshot(std::shared_ptr<const Table> table, Derivation derivation, const Digest& content,
                             Pairing pairing)
    : m_table(std::move(table)), m_identity(content), m_content(content), m_derivation(std::move(derivation)),
      m_pairing(std::move(pairing)) {
    const auto* editing = std::get_if<Editing>(&m_derivation->how);
    const auto* hosting = std::get_if<Hosting>(&m_derivation->how);
    if (const TableRef beneath = editing != nullptr ? editing->table : hosting != nullptr ? hosting->table : nullptr) {
        m_source = beneath->source();
        m_stamp = beneath->stamp();
        m_identity = beneath->identity();
    }
}

LocalSnapshot::~LocalSnapshot() {
    // Each edit holds the state before it. Those are let go in a loop, since thousands would overflow the stack.
    static thread_local std::vector<Derivation>* waiting = nullptr;
    std::vector<Derivation> own;
    if (m_derivation) {
        (waiting != nullptr ? *waiting : own).push_back(std::move(*m_derivation));
    }
    if (own.empty()) {
        return;
    }
    waiting = &own;
    while (!own.empty()) {
        const Derivation last = std::move(own.back());
        own.pop_back();
    }
    waiting = nullptr;
}

Digest LocalSnapshot::contentOf(const Derivation& derivation) {
    /// Raise it when a derivation would give another table.
    constexpr int version = 1;
    std::string bytes;
    nlohmann::json::to_cbor(toJson(derivation, [](const TableRef& table) { return of(table).content().hex(); }), bytes);
    return Digest().with(version).with(maths::kernelIdentity()).with(std::string_view(bytes));
}

TableRef LocalSnapshot::hosting(std::vector<Guest> guests) const {
    auto table = std::make_shared<Table>(*m_table);
    for (const Guest& guest : guests) {
        addGuestColumn(*table, guest);
    }
    const Derivation derivation{Hosting{shared_from_this(), std::move(guests)}};
    return std::make_shared<LocalSnapshot>(std::move(table), derivation, contentOf(derivation));
}

} // namespace milliard
