#include "widgets/vo/search/search_dialog.h"

#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"

#include <QFontDatabase>

namespace milliard {
namespace {

std::vector<remote::Protocol> protocolsOf(SearchDialog::Kind kind) {
    using enum remote::Protocol;
    return kind == SearchDialog::Kind::Images ? std::vector{Sia, Sia2}
                                              : std::vector{kind == SearchDialog::Kind::Cone ? Cone : Ssa};
}

} // namespace

SearchDialog::SearchDialog(ScriptRunner& runner, const ViewArea& views, Kind kind, QWidget* parent)
    : QDialog(parent), m_runner(runner), m_kind(kind), m_form(new SearchForm(runner, views, protocolsOf(kind))),
      m_line(faintLabel()), m_errand(new ErrandLine(runner)) {
    setWindowTitle(kind == Kind::Cone     ? "Cone Search in an Archive"
                   : kind == Kind::Images ? "Image Search"
                                          : "Spectrum Search");
    setMinimumWidth(38 * fontMetrics().height());
    m_line->setAccessibleName("The same as a command");
    m_line->setToolTip("The same as a line for the console or a script");
    m_line->setTextInteractionFlags(Qt::TextSelectableByMouse);
    m_line->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    m_line->setWordWrap(true);
    m_line->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    m_line->setFixedHeight(3 * m_line->fontMetrics().lineSpacing());

    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    buttons->button(QDialogButtonBox::Close)->setAutoDefault(false);
    auto* column = new QVBoxLayout(this);
    auto* command = new QHBoxLayout;
    command->addWidget(m_line, 1);
    column->addWidget(m_form);
    column->addLayout(command);
    if (kind == Kind::Cone) {
        buttons->addButton(m_search, QDialogButtonBox::ActionRole);
    } else {
        command->addWidget(m_search);
        addList(*buttons);
    }
    column->addWidget(m_errand);
    column->addWidget(buttons);
    m_search->setDefault(true);

    connect(m_search, &QPushButton::clicked, this, &SearchDialog::search);
    connect(m_form, &SearchForm::changed, this, &SearchDialog::followState);
    connect(m_errand, &ErrandLine::busyChanged, this, &SearchDialog::followState);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    followState();
}

void SearchDialog::addList(QDialogButtonBox& buttons) {
    m_list = new TextList("What was found");
    m_list->setSelectionMode(QAbstractItemView::SingleSelection);
    m_list->setFrameShape(QFrame::StyledPanel);
    layout()->addWidget(m_list);
    if (m_kind == Kind::Images) {
        m_cuts = new QCheckBox("Fetch only the circle, where the service makes &cut-outs");
        m_cuts->setAccessibleName("Cut out");
        layout()->addWidget(m_cuts);
    }
    m_open = plainButton(m_kind == Kind::Images ? "Sh&ow under the Sky View" : "Pl&ot", [this] { openChosen(); });
    m_asTable = plainButton("List as a &Table",
                            [this] { m_errand->runLine("Searching", m_listing.line, [this] { sayCount(); }); });
    buttons.addButton(m_asTable, QDialogButtonBox::ActionRole);
    buttons.addButton(m_open, QDialogButtonBox::ActionRole);
    connect(m_list, &QTreeWidget::itemActivated, this, &SearchDialog::openChosen);
    connect(m_list, &QTreeWidget::currentItemChanged, this, &SearchDialog::followState);
    showListing({});
}

void SearchDialog::present() {
    if (!isVisible()) {
        m_form->position().takeUsual();
        m_form->setFocus();
    }
    show();
    raise();
    activateWindow();
}

void SearchDialog::search() {
    try {
        if (m_kind == Kind::Cone) {
            m_errand->runLine("Searching", m_form->line(), [this] { accept(); });
            return;
        }
        const remote::SkySearch search = m_form->search();
        showListing({});
        m_errand->start("Searching", [this, search, line = m_form->line(), &engine = m_runner.stage().engine,
                                      &executor = m_runner.stage().executor](const Progress& progress) {
            const remote::SkyFindings found = remote::searchSky(engine, executor, search, progress.part(0, 0.9));
            const TableRef& table = found.reply.table;
            const Listing listing{
                line, fmt::format(" cut {}deg at {}", search.radius, scriptWord(remote::positionText(found.centre))),
                remote::readDatasets(engine, table, 0, table->info().rows, progress.part(0.9, 1)),
                found.reply.truncation};
            return [this, listing] {
                showListing(listing);
                sayCount();
                if (!listing.datasets.empty()) {
                    m_list->setFocus();
                }
            };
        });
    } catch (const Error& error) {
        m_errand->say(sentence(error.what()), true);
    }
}

void SearchDialog::showListing(Listing listing) {
    m_listing = std::move(listing);
    TextTable rows{{"Title", "Band", "Date", "Size", "Format"}};
    for (const remote::Dataset& dataset : m_listing.datasets) {
        const QString size = dataset.bytes ? bytesText(static_cast<std::uint64_t>(*dataset.bytes)) : "";
        rows.push_back({dataset.title.empty() ? dataset.url : dataset.title, dataset.band, dataset.date,
                        size.toStdString(), dataset.format});
    }
    m_list->showRows(rows, "<<<><");
    m_list->setCurrentItem(m_list->topLevelItem(0));
    followState();
}

void SearchDialog::sayCount() {
    m_errand->say(countText(std::ssize(m_listing.datasets)) + " found. " + sentence(m_listing.truncation),
                  !m_listing.truncation.empty());
}

void SearchDialog::openChosen() {
    const remote::Dataset& dataset = m_listing.datasets.at(static_cast<std::size_t>(m_list->currentIndex().row()));
    const std::string words = scriptWord(dataset.url) +
                              (m_cuts != nullptr && m_cuts->isChecked() ? m_listing.cut : "") +
                              scriptOption("named", dataset.title);
    m_list->setFocus();
    m_errand->runLine("Fetching", (m_kind == Kind::Images ? "image " : "spectrum ") + words, [this] { sayCount(); });
}

void SearchDialog::followState() {
    try {
        m_line->setText(qt(m_form->line()).left(200));
    } catch (const Error& error) {
        m_line->setText(sentence(error.what()));
    }
    m_search->setEnabled(!m_errand->isBusy());
    if (m_list != nullptr) {
        m_open->setEnabled(!m_errand->isBusy() && m_list->currentItem() != nullptr);
        m_asTable->setEnabled(!m_errand->isBusy() && !m_listing.datasets.empty());
    }
}

} // namespace milliard
