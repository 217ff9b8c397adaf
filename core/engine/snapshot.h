#pragma once

#include "core/base/digest.h"
#include "core/formats/saving.h"
#include "core/table/schema.h"

#include <memory>

namespace milliard {

class TableSnapshot;
using TableRef = std::shared_ptr<const TableSnapshot>;

struct Derivation;
struct Guest;

/// What can be done with a table, which depends on where it lies.
struct Abilities {
    /// Without them there is no nearest row, and a row's number is only its place in one reading.
    bool hasRowNumbers = true;
    /// It lies on this machine. Only then can it be edited, and can selections flow between it and other tables.
    bool isHere = true;
    /// Each answer is slow and costs others, so a window asks only when the user says so.
    bool answersOnRequest = false;
};

/// An immutable state of a table that an engine has opened or made. Holding it keeps the table open.
class TableSnapshot : public std::enable_shared_from_this<TableSnapshot> {
public:
    virtual ~TableSnapshot() = default;

    /// What opens this table again, though without its edits. Empty for one that was made from others.
    virtual const std::string& source() const = 0;
    /// Of the source, when it was opened.
    virtual FileStamp stamp() const = 0;
    virtual const TableInfo& info() const = 0;
    /// Differs between any two sources, and between versions of one file. Edits keep it.
    virtual Digest identity() const = 0;
    virtual Abilities abilities() const { return {}; }

    /// How it came from other snapshots; null if it was opened.
    virtual const Derivation* derivation() const = 0;
    /// With a column of flags for each guest, after its own. It reads no row.
    virtual TableRef hosting(std::vector<Guest> guests) const = 0;
};

} // namespace milliard
