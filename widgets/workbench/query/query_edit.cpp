#include "widgets/workbench/query/query_edit.h"

#include "core/query/syntax/signatures.h"
#include "core/query/syntax/tokens.h"
#include "widgets/look/theme.h"
#include "widgets/look/wording.h"

#include <QAbstractItemView>
#include <QFontDatabase>
#include <QKeyEvent>
#include <QTextBlock>

namespace milliard {
namespace {

constexpr int insertedRole = Qt::UserRole;

int charactersIn(std::string_view text) {
    return static_cast<int>(qt(text).size());
}

QTextCharFormat formatOf(const adql::Token& token, const Inks& inks) {
    using Kind = adql::Token::Kind;
    QTextCharFormat format;
    if (token.kind == Kind::Keyword) {
        format.setForeground(inks.accent);
        format.setFontWeight(adql::findSignature(token.text) != nullptr ? QFont::Normal : QFont::Bold);
    } else if (token.kind == Kind::Text) {
        format.setForeground(inks.isDark ? QColor(0x8fd19e) : QColor(0x1a7f37));
    } else if (token.kind == Kind::Number) {
        format.setForeground(inks.isDark ? QColor(0xf0b072) : QColor(0x9a4b00));
    } else if (token.kind == Kind::Comment) {
        format.setForeground(inks.faint);
    }
    return format;
}

} // namespace

QueryEdit::QueryEdit(Session& session) : m_session(session) {
    setAccessibleName("ADQL query");
    setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    setTabChangesFocus(true);
    setMinimumHeight(fontMetrics().height());
    m_completer.setWidget(this);
    m_completer.setCompletionMode(QCompleter::UnfilteredPopupCompletion);
    m_completer.setMaxVisibleItems(10);
    connect(&m_completer, qOverload<const QModelIndex&>(&QCompleter::activated), this, &QueryEdit::complete);
    connect(this, &QPlainTextEdit::textChanged, this, &QueryEdit::colour);
}

void QueryEdit::replaceQuery(const QString& text) {
    selectAll();
    insertPlainText(text);
}

/// The whole text is read at once, since a quote may span lines, which QSyntaxHighlighter takes one at a time.
void QueryEdit::colour() {
    constexpr int mostColoured = 200'000;
    const std::string text = document()->characterCount() <= mostColoured ? query() : "";
    const Inks inks(palette());
    std::map<int, QList<QTextLayout::FormatRange>> byLine;
    std::size_t byte = 0;
    int start = 0;
    for (const adql::Token& token : adql::tokenise(text)) {
        start += charactersIn(std::string_view(text).substr(byte, token.position - byte));
        byte = token.position;
        const int length = charactersIn(std::string_view(text).substr(byte, token.length));
        for (QTextBlock line = document()->findBlock(start); line.isValid() && line.position() < start + length;
             line = line.next()) {
            const int first = std::max(start, line.position());
            byLine[line.blockNumber()].append({first - line.position(), start + length - first, formatOf(token, inks)});
        }
    }
    const QSignalBlocker blocker(this);
    for (QTextBlock line = document()->begin(); line.isValid(); line = line.next()) {
        if (const auto& formats = byLine[line.blockNumber()]; formats != line.layout()->formats()) {
            line.layout()->setFormats(formats);
            document()->markContentsDirty(line.position(), line.length());
        }
    }
}

void QueryEdit::markFault(std::optional<std::size_t> position) {
    m_fault.reset();
    QList<QTextEdit::ExtraSelection> marks;
    if (position) {
        const std::string text = query();
        const std::string_view rest = std::string_view(text).substr(std::min(*position, text.size()), 200);
        m_fault = charactersIn(std::string_view(text).substr(0, *position));
        QTextEdit::ExtraSelection mark{textCursor()};
        mark.cursor.setPosition(*m_fault);
        mark.cursor.setPosition(*m_fault + charactersIn(rest.substr(0, adql::tokenise(rest)[0].length)),
                                QTextCursor::KeepAnchor);
        mark.format.setUnderlineStyle(QTextCharFormat::WaveUnderline);
        mark.format.setUnderlineColor(Inks(palette()).error);
        mark.format.setBackground(translucent(Inks(palette()).error, 0.15));
        marks << mark;
    }
    setExtraSelections(marks);
}

void QueryEdit::goToFault() {
    QTextCursor cursor = textCursor();
    cursor.setPosition(m_fault.value_or(cursor.position()));
    setTextCursor(cursor);
    setFocus();
}

void QueryEdit::suggest(bool isAskedFor) {
    constexpr std::size_t mostChoices = 300;
    const std::string text = query();
    const std::size_t cursor = toPlainText().left(textCursor().position()).toUtf8().size();
    adql::Completions found = adql::completionsAt(text, cursor, m_session.workspace().tables, m_archive);
    const bool isWhole = found.choices.size() == 1 && found.choices[0].text.size() == cursor - found.start;
    if (found.choices.empty() ||
        (!isAskedFor && (isWhole || (cursor - found.start < 2 && !text.substr(0, found.start).ends_with('.'))))) {
        m_completer.popup()->hide();
        return;
    }

    m_wordStart = charactersIn(std::string_view(text).substr(0, found.start));
    m_choices.clear();
    found.choices.resize(std::min(found.choices.size(), mostChoices));
    for (const auto& [inserted, hint] : found.choices) {
        auto* item =
            new QStandardItem(qt(inserted) + (inserted.ends_with('(') || hint.empty() ? "" : "   ") + qt(hint));
        item->setData(qt(inserted), insertedRole);
        m_choices.appendRow(item);
    }
    QRect place = cursorRect().translated(0, 4);
    place.setWidth(std::min(m_completer.popup()->sizeHintForColumn(0) + 30, 520));
    m_completer.complete(place);
    m_completer.popup()->setCurrentIndex({});
}

void QueryEdit::complete(const QModelIndex& choice) {
    QTextCursor cursor = textCursor();
    cursor.setPosition(m_wordStart, QTextCursor::KeepAnchor);
    cursor.insertText(choice.data(insertedRole).toString());
    m_completer.popup()->hide();
}

void QueryEdit::keyPressEvent(QKeyEvent* event) {
    QAbstractItemView* popup = m_completer.popup();
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (isEnter && event->modifiers().testFlag(Qt::ControlModifier)) {
        popup->hide();
        emit entered();
    } else if (popup->isVisible() && (event->key() == Qt::Key_Tab || (isEnter && popup->currentIndex().isValid()))) {
        complete(popup->currentIndex().isValid() ? popup->currentIndex() : popup->model()->index(0, 0));
    } else if (popup->isVisible() && event->key() == Qt::Key_Escape) {
        popup->hide();
    } else if (event->keyCombination() == (Qt::CTRL | Qt::Key_Space)) {
        suggest(true);
    } else {
        const int revision = document()->revision();
        const int position = textCursor().position();
        QPlainTextEdit::keyPressEvent(event);
        if (document()->revision() != revision &&
            (popup->isVisible() || (!event->text().isEmpty() && event->text().front().isPrint()))) {
            suggest(false);
        } else if (textCursor().position() != position) {
            popup->hide();
        }
    }
}

bool QueryEdit::focusNextPrevChild(bool next) {
    return !m_completer.popup()->isVisible() && QPlainTextEdit::focusNextPrevChild(next);
}

void QueryEdit::changeEvent(QEvent* event) {
    QPlainTextEdit::changeEvent(event);
    if (event->type() == QEvent::PaletteChange) {
        colour();
    }
}

} // namespace milliard
