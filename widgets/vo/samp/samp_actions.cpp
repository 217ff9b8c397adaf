#include "widgets/vo/samp/samp_actions.h"

#include "core/document/sky_columns.h"
#include "core/samp/connection.h"
#include "core/samp/positions.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/dialogs/command_dialog.h"
#include "widgets/look/wording.h"

namespace milliard {
namespace {

/// Each item's data is the word for a script: a name, or the id where two programs have the same.
void listTableTakers(QComboBox& box, const std::vector<samp::Peer>& peers) {
    const QVariant chosen = box.currentData();
    const QString chosenText = box.currentText();
    box.clear();
    box.addItem("all programs", QString());
    for (const samp::Peer& peer : peers) {
        if (peer.takesTables()) {
            const bool isUnique = std::ranges::count(peers, peer.name, &samp::Peer::name) == 1;
            box.addItem(qt(isUnique ? peer.name : peer.name + " (" + peer.id + ")"),
                        qt(isUnique ? peer.name : peer.id));
        }
    }
    // A table for one program must not go to all because that one has left.
    if (chosen.isValid() && box.findData(chosen) < 0) {
        box.addItem(chosenText, chosen);
    }
    box.setCurrentIndex(std::max(box.findData(chosen), 0));
}

void askToSendTable(ScriptRunner& runner, SampRelay& relay, QWidget* parent) {
    auto* dialog = new CommandDialog(runner, "Send Table", "Send", parent);
    QComboBox* rows = dialog->rows("Rows to send", *runner.session().table());
    QComboBox* to = dialog->choice("Program", {});
    const auto list = [to, &relay] { listTableTakers(*to, relay.connection().peers()); };
    list();
    QObject::connect(&relay, &SampRelay::peersChanged, to, list);
    dialog->addRow("Rows", {rows});
    dialog->addRow("To", {to});
    dialog->open([=] {
        return "samp send table" + rowsOption("of", rows) +
               scriptOption("to", to->currentData().toString().toStdString());
    });
    if (!relay.connection().isConnected()) {
        runner.run("samp connect");
    }
}

} // namespace

void addSampActions(ScriptRunner& runner, SampRelay& relay, ActionRegistry& actions, QWidget& window) {
    Session& session = runner.session();
    const auto add = [&](const QString& name, const QString& text, std::function<void()> run,
                         std::function<bool()> isEnabled, std::function<bool()> isChecked = {}) {
        actions.add({"samp." + name, text, {}, {}, std::move(run), std::move(isEnabled), std::move(isChecked)});
    };
    const auto isConnected = [&relay] { return relay.connection().isConnected(); };
    const auto hasPick = [&session] { return session.table() != nullptr && session.pickedRow(); };

    add(
        "connect", "&Connect to the Hub",
        [&runner, isConnected] { runner.run(isConnected() ? "samp disconnect" : "samp connect"); }, {}, isConnected);
    add(
        "announce", "Send Selections and Picks as They C&hange", [&relay] { relay.setAnnouncing(!relay.announces()); },
        {}, [&relay] { return relay.announces(); });
    add(
        "table", "Send &Table…", [&] { askToSendTable(runner, relay, &window); },
        [&session] { return session.table() != nullptr; });
    add(
        "selection", "Send &Selection",
        [&] { runner.run("samp send selection " + scriptWord(session.selection()->name)); },
        [&session] { return session.selection() != nullptr; });
    add("row", "Send Picked &Row", [&] { runner.run(fmt::format("samp send row {}", *session.pickedRow())); }, hasPick);
    add(
        "position", "Send Picked Row's &Position",
        [&] { runner.run(fmt::format("samp send position row {}", *session.pickedRow())); },
        [&session, hasPick] { return hasPick() && !usualPosition(session.table()->scope()).empty(); });
    add(
        "centre", "Send Sky &View's Centre",
        [&] {
            const SkyPosition centre = samp::centreOf(*session.view(), relay.poseOf(*session.view()).value());
            runner.run(fmt::format("samp send position {:.7f} {:.7f}", centre.longitude, centre.latitude));
        },
        [&session] { return session.view() != nullptr && session.view()->isSky(); });
    QObject::connect(&relay, &SampRelay::peersChanged, &actions, &ActionRegistry::update);
}

QWidget* sampIndicator(SampRelay& relay) {
    QLabel* label = faintLabel();
    label->setAccessibleName("Programs on the SAMP hub");
    label->setContentsMargins(6, 0, 8, 0);
    label->hide();
    QObject::connect(&relay, &SampRelay::peersChanged, label, [label, &relay] {
        QStringList names;
        for (const samp::Peer& peer : relay.connection().peers()) {
            names << qt(peer.name);
        }
        const QString text = "SAMP: " + (names.isEmpty() ? "nobody else" : names.join(", "));
        label->setText(label->fontMetrics().elidedText(text, Qt::ElideRight, 14 * label->fontMetrics().height()));
        label->setToolTip(plainToolTip(text));
        label->setVisible(relay.connection().isConnected());
    });
    return label;
}

} // namespace milliard
