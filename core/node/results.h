#pragma once

#include "core/engine/derivation.h"
#include "core/engine/engine.h"
#include "core/formats/format.h"
#include "core/node/catalogue.h"
#include "core/node/http/messages.h"

namespace milliard::node {

struct ResultFormat {
    enum class Kind : std::uint8_t { Binary2, TableData, Csv, Tsv, Fits };

    Kind kind;
    std::string_view mime;
    std::string_view alias;
    /// In TAPRegExt; may be empty.
    std::string_view key;
};

/// The default comes first.
std::span<const ResultFormat> resultFormats();

/// How a client wants its rows.
struct Delivery {
    ResultFormat format;
    std::int64_t rows = 0;
    /// The client has not asked for so few, so it would not know of a cut unless it is told.
    bool isServersLimit = true;

    /// From MAXREC and RESPONSEFORMAT. Throws Refusal.
    static Delivery of(const Form& form, std::int64_t mostRows, std::string_view usualFormat);
};

/// Writes results whole into files without a name, so that a late failure is still an error and never a short table.
/// Its functions block, and throw Error and Cancelled.
class Spooler {
public:
    Spooler(Engine& engine, const Executor& executor, const Catalogue& catalogue)
        : m_engine(engine), m_executor(executor), m_catalogue(catalogue) {}

    /// `ucds` replace those of the columns that they name.
    Response spool(Sorting result, const Delivery& delivery, std::vector<std::string> warnings,
                   const Progress& progress, const std::map<std::string, std::string>& ucds = {}) const;
    Response spoolAsFits(const Table& table) const;

private:
    Engine& m_engine;
    const Executor& m_executor;
    const Catalogue& m_catalogue;
};

} // namespace milliard::node
