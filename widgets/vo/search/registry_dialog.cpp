#include "widgets/vo/search/registry_dialog.h"

#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"

#include <QDialogButtonBox>
#include <QFormLayout>

namespace milliard {

RegistryDialog::RegistryDialog(ScriptRunner& runner, std::vector<remote::Protocol> protocols, QWidget* parent)
    : QDialog(parent), m_runner(runner), m_use(plainButton("&Use This Service", [this] { use(); })),
      m_errand(new ErrandLine(runner)) {
    using enum remote::Protocol;
    setWindowTitle("Search the Registry");
    setAttribute(Qt::WA_DeleteOnClose);
    resize(48 * fontMetrics().height(), 35 * fontMetrics().height());
    if (protocols.empty()) {
        protocols = {Tap, Cone, Sia, Sia2, Ssa};
    }
    if (protocols.size() > 1) {
        m_types.push_back(protocols);
        m_type->addItem("any");
    }
    for (const remote::Protocol protocol : protocols) {
        m_types.push_back({protocol});
        m_type->addItem(qt(remote::protocolTitle(protocol)));
    }
    m_type->setAccessibleName("Type of service");
    m_keywords->setAccessibleName("Keywords");
    m_keywords->setPlaceholderText("such as: pulsar radio");
    m_registry->setAccessibleName("Registry");
    m_registry->setText(qt(remote::usualRegistry()));
    m_list->setSelectionMode(QAbstractItemView::SingleSelection);
    m_list->setFrameShape(QFrame::StyledPanel);
    m_details->setAccessibleName("About the service");
    m_details->setReadOnly(true);
    m_details->setFixedHeight(6 * fontMetrics().lineSpacing());

    auto* go = new QPushButton("&Search");
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->addButton(m_use, QDialogButtonBox::ActionRole);
    buttons->button(QDialogButtonBox::Close)->setAutoDefault(false);
    auto* wish = new QHBoxLayout;
    wish->addWidget(m_keywords, 1);
    wish->addWidget(plainLabel("Type"));
    wish->addWidget(m_type);
    wish->addWidget(go);
    auto* form = new QFormLayout;
    form->addRow("Keywords", wish);
    form->addRow("Registry", m_registry);
    auto* column = new QVBoxLayout(this);
    column->addLayout(form);
    column->addWidget(m_list, 1);
    column->addWidget(m_details);
    column->addWidget(m_errand);
    column->addWidget(buttons);
    go->setDefault(true);
    m_keywords->setFocus();

    connect(go, &QPushButton::clicked, this, &RegistryDialog::search);
    connect(m_type, &QComboBox::currentIndexChanged, this, &RegistryDialog::search);
    connect(m_errand, &ErrandLine::busyChanged, this, [this, go] {
        go->setEnabled(!m_errand->isBusy());
        m_type->setEnabled(!m_errand->isBusy());
    });
    connect(m_list, &QTreeWidget::currentItemChanged, this, &RegistryDialog::followChoice);
    connect(m_list, &QTreeWidget::itemActivated, this, &RegistryDialog::use);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    search();
}

void RegistryDialog::search() {
    const remote::RegistrySearch search{m_keywords->text().simplified().toStdString(),
                                        m_types.at(static_cast<std::size_t>(m_type->currentIndex())),
                                        m_registry->text().trimmed().toStdString()};
    if (search.keywords.empty()) {
        list({remote::knownServices(search.protocols)}, "built in. Type keywords to search the registry for others.");
        return;
    }
    list({}, {});
    m_errand->start("Searching the registry", [this, search, &engine = m_runner.stage().engine,
                                               &executor = m_runner.stage().executor](const Progress& progress) {
        return std::bind_front(&RegistryDialog::list, this, remote::searchRegistry(engine, executor, search, progress),
                               "found. ");
    });
}

void RegistryDialog::list(const remote::FoundServices& found, const QString& whence) {
    m_services = found.services;
    TextTable rows{{"Name", "Type", "Title"}};
    for (const remote::Service& service : m_services) {
        rows.push_back({service.shortName, std::string(remote::protocolTitle(service.protocol)), service.title});
    }
    m_list->showRows(rows, "<<<");
    m_list->setCurrentItem(m_list->topLevelItem(0));
    followChoice();
    m_errand->say(countText(std::ssize(m_services)) + (m_services.size() == 1 ? " service " : " services ") + whence +
                      sentence(found.truncation),
                  !found.truncation.empty());
}

void RegistryDialog::followChoice() {
    const remote::Service* service = choice();
    m_use->setEnabled(service != nullptr);
    QStringList lines;
    if (service != nullptr) {
        lines << qt(service->url);
        for (const std::string& mirror : service->mirrors) {
            lines << "mirror: " + qt(mirror);
        }
        lines << qt(service->description).simplified();
    }
    m_details->setPlainText(lines.join('\n'));
}

void RegistryDialog::use() {
    if (const remote::Service* service = choice()) {
        accept();
        emit chosen(*service);
    }
}

const remote::Service* RegistryDialog::choice() const {
    const int row = m_list->currentIndex().row();
    return row >= 0 ? &m_services.at(static_cast<std::size_t>(row)) : nullptr;
}

} // namespace milliard
