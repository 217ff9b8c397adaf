#pragma once

#include "core/engine/engine.h"

namespace milliard {

/// A table whose rows stay where they are, and that takes its queries there. It is read-only.
class FarTable : public TableSnapshot {
public:
    /// Null for a table on this machine.
    static const FarTable* of(const TableRef& table) { return dynamic_cast<const FarTable*>(table.get()); }

    /// As Engine::ask. Nothing of the query, its table included, is held once the final answer has been given.
    virtual void ask(Query query, std::stop_token stop, Engine::Handler handler) const = 0;
    /// What is known of the work that is done for it unasked. It does not block.
    virtual Engine::Indexing indexing() const { return {}; }
    virtual void stopIndexing(Engine::Stop /*how*/) const {}
    /// How often its server has come back after it was lost. What failed before that is worth asking again.
    virtual std::uint64_t recoveries() const { return 0; }

    FileStamp stamp() const override { return {}; }
    const Derivation* derivation() const override { return nullptr; }
    TableRef hosting(std::vector<Guest> /*guests*/) const override {
        fail("{} is not on this machine, so it cannot be flagged by the rows of another table; copy the rows that you "
             "need",
             info().name);
    }
};

} // namespace milliard
