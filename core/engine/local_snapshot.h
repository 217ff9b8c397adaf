#pragma once

#include "core/engine/derivation.h"

namespace milliard {

/// Which rows a join or a match has paired.
struct Pairing {
    Pairs pairs;
    /// Each pair's place, by its right row.
    LargeArray<Entry> placesByRight;
};

/// The local engine's kind of snapshot.
class LocalSnapshot : public TableSnapshot {
public:
    LocalSnapshot(std::shared_ptr<const Table> table, std::string source, FileStamp stamp);
    /// `content` is contentOf(derivation).
    LocalSnapshot(std::shared_ptr<const Table> table, Derivation derivation, const Digest& content,
                  Pairing pairing = {});
    ~LocalSnapshot() override;

    static const LocalSnapshot& of(const TableRef& table) { return dynamic_cast<const LocalSnapshot&>(*table); }
    /// Stands for all the values and labels of the table that a derivation makes, in this run and in later ones.
    static Digest contentOf(const Derivation& derivation);

    const std::string& source() const override { return m_source; }
    FileStamp stamp() const override { return m_stamp; }
    const TableInfo& info() const override { return m_table->info; }
    Digest identity() const override { return m_identity; }
    const Derivation* derivation() const override { return m_derivation ? &*m_derivation : nullptr; }
    TableRef hosting(std::vector<Guest> guests) const override;

    const std::shared_ptr<const Table>& table() const { return m_table; }
    const Digest& content() const { return m_content; }
    const Pairing& pairing() const { return m_pairing; }

private:
    std::shared_ptr<const Table> m_table;
    std::string m_source;
    FileStamp m_stamp;
    Digest m_identity;
    Digest m_content;
    std::optional<Derivation> m_derivation;
    Pairing m_pairing;
};

inline const std::shared_ptr<const Table>& tableOf(const TableRef& snapshot) {
    return LocalSnapshot::of(snapshot).table();
}

} // namespace milliard
