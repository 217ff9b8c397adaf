#include "widgets/dialogs/help_window.h"

#include "core/script/manual.h"
#include "widgets/look/wording.h"

#include <QGridLayout>
#include <QRegularExpression>
#include <QScrollBar>
#include <QShortcut>
#include <QTextBlock>
#include <QTextTable>

namespace milliard {

namespace {

void fitPictures(QTextDocument& page) {
    for (QTextCursor picture = page.find(QString(QChar::ObjectReplacementCharacter)); !picture.isNull();
         picture = page.find(picture.selectedText(), picture)) {
        QTextImageFormat format = picture.charFormat().toImageFormat();
        format.setWidth(760);
        picture.setCharFormat(format);
    }
}

} // namespace

HelpWindow::HelpWindow(QWidget* parent) : QWidget(parent, Qt::Window) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle("Milliard's Manual");
    resize(1060, 700);
    new QShortcut(QKeySequence::Cancel, this, this, &QWidget::close);
    m_search->setAccessibleName("Search the manual");
    m_search->setPlaceholderText("Search; Enter for the next");
    m_pages->setAccessibleName("Pages");
    m_text->setAccessibleName("Page");
    m_text->setOpenLinks(false);
    m_text->setSearchPaths({":/docs"});
    for (const script::ManualPage& page : script::manualPages()) {
        m_pages->addItem(qt(page.title));
    }
    auto* grid = new QGridLayout(this);
    grid->addWidget(m_search, 0, 0);
    grid->addWidget(m_pages, 1, 0);
    grid->addWidget(m_text, 0, 1, 2, 1);
    grid->setColumnStretch(0, 1);
    grid->setColumnStretch(1, 4);
    connect(m_pages, &QListWidget::currentRowChanged, this, [this](int row) {
        m_text->setMarkdown(row < 0 ? "" : qt(script::manualPages().at(row).markdown));
        m_text->document()->setDocumentMargin(16);
        for (QTextFrame* frame : m_text->document()->rootFrame()->childFrames()) {
            if (auto* table = qobject_cast<QTextTable*>(frame)) {
                QTextTableFormat format = table->format();
                format.setCellPadding(4);
                format.setBorderCollapse(true);
                format.setBorderBrush(palette().mid());
                table->setFormat(format);
            }
        }
        fitPictures(*m_text->document());
        m_text->find(m_search->text());
    });
    connect(m_text, &QTextBrowser::anchorClicked, this, &HelpWindow::showPage);
    connect(m_search, &QLineEdit::textChanged, this, &HelpWindow::search);
    connect(m_search, &QLineEdit::returnPressed, this, &HelpWindow::findNext);
}

void HelpWindow::showPage(const QUrl& link) {
    m_search->clear();
    const std::vector<script::ManualPage>& pages = script::manualPages();
    if (const auto page =
            std::ranges::find(pages, link.fileName().section('.', 0, 0).toStdString(), &script::ManualPage::name);
        page != pages.end()) {
        m_pages->setCurrentRow(static_cast<int>(page - pages.begin()));
    }
    static const QRegularExpression marks("[^\\w -]");
    for (QTextBlock block = m_text->document()->begin(); block.isValid(); block = block.next()) {
        if (block.blockFormat().headingLevel() > 0 &&
            block.text().toLower().remove(marks).replace(' ', '-') == link.fragment()) {
            // From the end, so that the heading comes to the top.
            m_text->moveCursor(QTextCursor::End);
            m_text->setTextCursor(QTextCursor(block));
        }
    }
    show();
}

void HelpWindow::search() {
    for (int row = 0; row < m_pages->count(); ++row) {
        m_pages->item(row)->setHidden(
            !qt(script::manualPages().at(row).markdown).contains(m_search->text(), Qt::CaseInsensitive));
    }
    m_text->moveCursor(QTextCursor::Start);
    if (!m_search->text().isEmpty()) {
        findNext();
    }
}

void HelpWindow::findNext() {
    if (m_text->find(m_search->text())) {
        return;
    }
    for (int step = 1; step <= m_pages->count(); ++step) {
        if (const int row = (m_pages->currentRow() + step) % m_pages->count(); !m_pages->item(row)->isHidden()) {
            m_pages->setCurrentRow(-1);
            m_pages->setCurrentRow(row);
            return;
        }
    }
}

} // namespace milliard
