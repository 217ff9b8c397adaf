#include "widgets/vo/tap/access_dialogs.h"

#include "core/net/address.h"
#include "core/net/credentials.h"
#include "core/remote/federation/federation.h"
#include "widgets/controls/form_fields.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"

#include "core/formats/source.h"
#include <QDialog>
#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace milliard {
namespace {

/// A form with a note beneath, which a refusal takes the place of.
class NotedForm : public QDialog {
public:
    NotedForm(const QString& title, QWidget* parent) : QDialog(parent) {
        setWindowTitle(title);
        setAttribute(Qt::WA_DeleteOnClose);
        setMinimumWidth(36 * fontMetrics().height());
    }

    QLineEdit* addText(const QString& label, const QString& initial, const QString& hint) {
        QLineEdit* field = textField(label, initial, hint);
        m_form->addRow(label, field);
        return field;
    }

    void addWide(QWidget* field) { m_form->addRow(field); }

    /// `act` may throw Error.
    void ask(const QString& note, const QString& button, const std::function<void()>& act) {
        QLabel* message = faintLabel(note);
        message->setAccessibleName("Note, or why it was refused");
        message->setWordWrap(true);
        message->setAlignment(Qt::AlignTop);
        message->setFixedHeight(3 * fontMetrics().lineSpacing());
        auto* buttons = new QDialogButtonBox(QDialogButtonBox::Cancel);
        m_form->addRow(message);
        m_form->addRow(buttons);
        buttons->addButton(button, QDialogButtonBox::AcceptRole)->setDefault(true);
        connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
        connect(buttons, &QDialogButtonBox::accepted, this, [this, message, act] {
            try {
                act();
                accept();
            } catch (const Error& error) {
                message->setText(sentence(error.what()));
                message->setStyleSheet("color: " + Inks(palette()).error.name());
            }
        });
        open();
    }

private:
    QFormLayout* m_form = new QFormLayout(this);
};

} // namespace

void askToSignIn(const QString& address, QWidget* parent) {
    auto* form = new NotedForm("Sign In to an Archive", parent);
    QLineEdit* url = form->addText("Address", address, "https://HOST/");
    QLineEdit* user = form->addText("User", {}, "none, for a token");
    QLineEdit* secret = form->addText("Password or token", {}, "none signs out");
    secret->setEchoMode(QLineEdit::Password);
    (address.isEmpty() ? url : user)->setFocus();
    form->ask("It is sent to that host and port alone, and is forgotten when Milliard ends. Over http, others on the "
              "way can read it.",
              "Sign In", [=] {
                  net::signIn(url->text().toStdString(),
                              {user->text().trimmed().toStdString(), secret->text().toStdString()});
              });
}

void askForNodes(Preferences& preferences, QWidget* parent) {
    auto* form = new NotedForm("Nodes", parent);
    auto* lines = new QPlainTextEdit(preferences.nodes().join('\n'));
    lines->setAccessibleName("Nodes, one a line");
    lines->setPlaceholderText("NAME = URL, MIRROR…");
    lines->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    lines->setTabChangesFocus(true);
    form->addWide(lines);
    form->ask("One a line. A query then reaches a table at that TAP service as NAME:table, and falls back on the "
              "mirrors in turn.",
              "Save", [lines, &preferences] {
                  QStringList nodes = lines->toPlainText().split('\n');
                  nodes.removeIf([](const QString& line) { return line.trimmed().isEmpty(); });
                  for (const QString& node : nodes) {
                      remote::Node::read(node.toStdString());
                  }
                  preferences.setNodes(nodes);
              });
}

void askForUrl(const std::function<void(const QString&)>& open, QWidget* parent) {
    auto* form = new NotedForm("Open a URL", parent);
    const QLineEdit* url = form->addText("Address", {}, "https://HOST/PATH/table.fits");
    form->ask("A file in any format that Milliard reads, which is fetched whenever it is opened; or a table that stays "
              "at its server, after milliard://, clickhouse:// or tap+https://.",
              "Open", [url, open] {
                  if (const std::string text = url->text().trimmed().toStdString(); !Source{text}.isFar()) {
                      net::checkedUrl(text);
                  }
                  open(url->text().trimmed());
              });
}

} // namespace milliard
