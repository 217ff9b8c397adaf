#include "core/base/text.h"
#include "core/document/degree_columns.h"
#include "core/document/first_views.h"
#include "core/expr/row_list.h"
#include "core/formats/source.h"
#include "core/remote/downloads.h"
#include "core/samp/bridge.h"
#include "core/samp/file_url.h"

#include <QRegularExpression>
#include <QScopeGuard>

namespace milliard::samp {
namespace {

namespace fs = std::filesystem;

/// From a file that lasts, since senders soon delete theirs or stop serving them.
Engine::Opened openArrived(Engine& engine, const Arrival& arrival, const std::string& title, const Progress& progress) {
    constexpr std::uintmax_t largestCopied = std::uintmax_t{1} << 30;
    const std::optional<fs::path> local = fileOfUrl(arrival.url);
    std::error_code ignored;
    const bool exists = local && fs::is_regular_file(*local, ignored);
    if (!exists && arrival.url.find('#') != std::string::npos) {
        fail("its URL picks a part of a file, which programs count in different ways");
    }
    if (!exists && !net::isUrl(arrival.url)) {
        fail("{} is neither a file on this machine nor an http or https URL", arrival.url.substr(0, 300));
    }
    if (exists && fs::file_size(*local, ignored) > largestCopied) {
        return engine.openFirst(local->native(), progress);
    }
    const std::string name = title + (arrival.isFits ? ".fits" : ".vot");
    const fs::path kept =
        exists ? remote::keepCopy(*local, name) : remote::keepFile({arrival.url}, name, progress.part(0, 0.5));
    QScopeGuard removal([&] { fs::remove(kept, ignored); });
    Engine::Opened opened = engine.openFirst(kept.native(), progress.part(0.5, 1));
    removal.dismiss();
    return opened;
}

std::string titleWishedBy(const Arrival& arrival) {
    const std::optional<fs::path> local = fileOfUrl(arrival.url);
    return !arrival.name.empty() ? arrival.name : local ? Source{*local}.stem() : arrival.sender;
}

std::string freeTitle(const Workspace& workspace, const std::string& wish) {
    std::string title = wish;
    for (int number = 2; std::ranges::count(workspace.tables, title, &TableState::title) > 0; ++number) {
        title = fmt::format("{} {}", wish, number);
    }
    return title;
}

/// Each program has one selection, which its next replaces.
std::string selectionNameFor(const std::string& sender, const TableState& table) {
    static const QRegularExpression marks("[^a-z0-9]+");
    const std::string name =
        "from_" + QString::fromStdString(lowered(sender)).split(marks, Qt::SkipEmptyParts).join('_').toStdString();
    const std::vector<std::string> taken = table.scope().names();
    for (std::string tried = name;; tried += '_') {
        const NamedSelection* present = table.findSelection(tried);
        if (present != nullptr ? !present->isGuest && present->refines.empty()
                               : std::ranges::count(taken, tried) == 0) {
            return tried;
        }
    }
}

bool isSameFile(const std::string& url, const std::optional<fs::path>& file) {
    const std::optional<fs::path> named = fileOfUrl(url);
    std::error_code ignored;
    return named && file && (*named == *file || fs::equivalent(*named, *file, ignored));
}

/// Another workspace may have been opened since the share was found.
const TableState& stillOpen(const Share& share, const Desk& desk) {
    const TableState* table = desk.document.workspace().findTable(share.table());
    if (table == nullptr || !share.isOf(*table)) {
        fail("its table has been closed");
    }
    return *table;
}

} // namespace

std::function<void()> Bridge::receive(const Arrival& arrival, const Workspace& workspace, const Desk& desk,
                                      const Progress& progress) {
    const std::string subject = fmt::format("the {} from {}", arrival.kindName(), arrival.sender);
    const auto answeringFailure = [subject, answer = arrival.answer](const auto& work) {
        try {
            return work();
        } catch (const Cancelled&) {
            answer("the user has cancelled it");
            throw;
        } catch (const std::exception& error) {
            answer(error.what());
            fail("cannot take {}: {}", subject, error.what());
        }
    };
    const std::function<void()> rest = answeringFailure([&] { return prepare(arrival, workspace, desk, progress); });
    if (!rest) {
        arrival.answer("Milliard does not have that table");
        return nullptr;
    }
    return [answeringFailure, rest, answer = arrival.answer] {
        answeringFailure(rest);
        answer("");
    };
}

std::function<void()> Bridge::prepare(const Arrival& arrival, const Workspace& workspace, const Desk& desk,
                                      const Progress& progress) {
    const bool isAboutRows = arrival.kind == Arrival::Kind::Selection || arrival.kind == Arrival::Kind::Row;
    const std::optional<Share> share = isAboutRows ? shareMeant(arrival, workspace) : std::nullopt;
    if (isAboutRows && !share) {
        return nullptr;
    }
    if (!arrival.fault.empty()) {
        throw Error(arrival.fault);
    }
    if (arrival.kind == Arrival::Kind::Table) {
        return prepareTable(arrival, desk, progress);
    }
    if (arrival.kind == Arrival::Kind::Position) {
        if (isEcho(arrival.position) && desk.wantsOnlyNews) {
            return [] {};
        }
        return std::bind_front(desk.point, arrival.position);
    }
    if (arrival.kind == Arrival::Kind::Selection) {
        return prepareSelection(arrival, *share, *workspace.findTable(share->table()), desk);
    }
    return [this, desk, share, row = share->rowAt(arrival.rows[0])] {
        desk.pick(stillOpen(*share, desk).id, row);
        markAsHeld(*share);
    };
}

std::optional<Share> Bridge::shareMeant(const Arrival& arrival, const Workspace& workspace) {
    const std::string& url = arrival.url.empty() ? arrival.tableId : arrival.url;
    const auto hasId = [&](const Share& share) { return !share.id.empty() && share.id == arrival.tableId; };
    const auto isMeant = [&](const std::string& known) {
        return !url.empty() && (known == url || isSameFile(url, fileOfUrl(known)));
    };
    const auto hasUrl = [&](const Share& share) {
        return isMeant(share.url) || std::ranges::any_of(share.copies, isMeant);
    };
    std::unique_lock lock(m_mutex);
    const std::list<Tie> ties = m_ties;
    lock.unlock();
    for (const bool goesById : {true, false}) {
        for (const Tie& tie : ties) {
            const TableState* table = workspace.findTable(tie.share.table());
            if (table != nullptr && tie.share.isOf(*table) && (goesById ? hasId(tie.share) : hasUrl(tie.share))) {
                return tie.share;
            }
        }
    }
    // Both programs may have opened the same file.
    for (const TableState& table : workspace.tables) {
        if (isSameFile(url, plainFileOf(table))) {
            return tied(Share(table, arrival.tableId, url));
        }
    }
    return std::nullopt;
}

std::function<void()> Bridge::prepareTable(const Arrival& arrival, const Desk& desk, const Progress& progress) {
    const std::string wish = desk.name.empty() ? titleWishedBy(arrival) : desk.name;
    const Engine::Opened opened = openArrived(m_engine, arrival, wish, progress.part(0, 0.9));
    const std::vector<Definition> degrees = degreeColumns(m_engine, opened.table, progress.part(0.9, 0.9));
    return [=, this, views = firstViews(m_engine, opened.table, progress.part(0.9, 1), degrees)] {
        desk.open(commands::openTable(opened, freeTitle(desk.document.workspace(), wish), views, degrees));
        const TableState& table = desk.document.workspace().tables.back();
        {
            const std::scoped_lock lock(m_mutex);
            // A name that is used again means the new table from now on, and would mislead for the old one.
            m_ties.remove_if([&](const Tie& earlier) {
                return earlier.share.id == arrival.tableId &&
                       (!arrival.tableId.empty() || earlier.share.url == arrival.url);
            });
            m_ties.push_front({Share(table, arrival.tableId, arrival.url)});
        }
        desk.inform(fmt::format("the table {} has come from {}", table.title, arrival.sender));
        std::ranges::for_each(opened.warnings, desk.warn);
    };
}

std::function<void()> Bridge::prepareSelection(const Arrival& arrival, const Share& share, const TableState& table,
                                               const Desk& desk) {
    std::vector<std::int64_t> rows(arrival.rows.size());
    std::ranges::transform(arrival.rows, rows.begin(), std::bind_front(&Share::rowAt, &share));
    const std::string name = desk.name.empty() ? selectionNameFor(arrival.sender, table) : desk.name;
    const bool clearsNothing = rows.empty() && table.findSelection(name) == nullptr;
    if ((isEcho(share, arrival.rows) || clearsNothing) && desk.wantsOnlyNews) {
        return [] {};
    }
    const Command command =
        commands::setSelection(table.id, name, Selection(inRows(rows)), "Selection from " + arrival.sender);
    return [=, this] {
        stillOpen(share, desk);
        desk.document.run(command);
        // Not sooner, or the selection before it would be announced to its sender.
        markAsHeld(share);
        markAsKnown(stillOpen(share, desk), name);
        desk.show(share.table(), name);
    };
}

} // namespace milliard::samp
