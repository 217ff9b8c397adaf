#include "widgets/dialogs/database_dialog.h"

#include "core/formats/sql/database.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"

#include <QDialogButtonBox>
#include <QFontDatabase>
#include <QFormLayout>
#include <QPushButton>

namespace milliard {
namespace {

constexpr const char* addressHelp =
    "postgresql://USER@HOST:PORT/DATABASE, sqlite:FILE or odbc:DSN. Passwords come from "
    "~/.pgpass, PGPASSWORD or MILLIARD_ODBC_PASSWORD.";

} // namespace

DatabaseDialog::DatabaseDialog(Session& session, const QString& address, std::function<void(const QString&)> open,
                               QWidget* parent)
    : QDialog(parent), m_message(plainLabel(addressHelp)), m_tasks(session) {
    setWindowTitle("Open a Database");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(620, 440);
    m_address->setAccessibleName("Database address");
    m_address->setText(address);
    m_message->setAccessibleName("Database message");
    m_message->setWordWrap(true);
    m_tables->setAccessibleName("The database's tables");
    m_query->setAccessibleName("SQL query");
    m_query->setPlaceholderText("SELECT …");
    m_query->setTabChangesFocus(true);
    m_query->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));

    auto* list = new QPushButton("&Connect");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    const auto follow = [this, list, accept = buttons->button(QDialogButtonBox::Open)] {
        accept->setEnabled(!source().isEmpty());
        (accept->isEnabled() ? accept : list)->setDefault(true);
    };
    connect(list, &QPushButton::clicked, this, &DatabaseDialog::listTables);
    connect(m_address, &QLineEdit::textChanged, m_tables, &QListWidget::clear);
    connect(m_address, &QLineEdit::textChanged, this, follow);
    connect(m_query, &QPlainTextEdit::textChanged, this, follow);
    connect(m_tables, &QListWidget::currentRowChanged, this, follow);
    connect(m_tables, &QListWidget::itemDoubleClicked, this, [this] {
        m_query->clear();
        accept();
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(this, &QDialog::accepted, this, [this, open = std::move(open)] { open(source()); });

    auto* row = new QHBoxLayout;
    row->addWidget(m_address, 1);
    row->addWidget(list);
    auto* form = new QFormLayout(this);
    form->addRow("Address", row);
    form->addRow({}, m_message);
    form->addRow("Ta&ble", m_tables);
    form->addRow("or &query", m_query);
    form->addRow(buttons);
    follow();
}

void DatabaseDialog::listTables() {
    m_message->setText("Connecting…");
    m_tasks.start("Connecting", [this, address = m_address->text().trimmed()](const Progress&) {
        QStringList names;
        QString message = addressHelp;
        try {
            if (const Source source{address.toStdString()}; !source.scheme().empty()) {
                for (const TableEntry& entry : sql::tablesAt(source)) {
                    names << qt(entry.name);
                }
                message = QString("Tables and views: %1").arg(names.size());
            }
        } catch (const Error& error) {
            message = sentence(error.what());
        }
        return [this, address, names, message] {
            if (address == m_address->text().trimmed()) {
                m_message->setText(message);
                m_tables->clear();
                m_tables->addItems(names);
                m_tables->setCurrentRow(0);
            }
        };
    });
}

QString DatabaseDialog::source() const {
    const QString address = m_address->text().trimmed();
    const QString query = m_query->toPlainText().trimmed();
    const QString picked = !query.isEmpty()                     ? query
                           : m_tables->currentItem() != nullptr ? m_tables->currentItem()->text()
                                                                : "";
    return Source{address.toStdString()}.scheme().empty() || picked.isEmpty() ? "" : address + "#" + picked;
}

} // namespace milliard
