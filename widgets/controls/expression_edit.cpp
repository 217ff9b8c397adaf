#include "widgets/controls/expression_edit.h"

#include "core/base/limits.h"
#include "core/expr/function.h"
#include "widgets/controls/column_drag.h"
#include "widgets/look/icons.h"
#include "widgets/look/theme.h"

#include <QAbstractItemView>
#include <QKeyEvent>
#include <QPainter>
#include <QTimer>

namespace milliard {
namespace {

bool isPartOfName(QChar character) {
    return character.isLetterOrNumber() || character == '_';
}

/// The bubble is the window's child, and Qt may be going through a copy of their list, as when the window closes.
void dismiss(QPointer<QLabel>& bubble) {
    if (QLabel* label = std::exchange(bubble, nullptr)) {
        label->hide();
        label->deleteLater();
    }
}

} // namespace

ExpressionEdit::ExpressionEdit(Session& session, const QString& name, Handler handler, QWidget* parent)
    : QLineEdit(parent), m_session(session), m_handler(std::move(handler)), m_completer(&m_names) {
    setAccessibleName(name);
    setMaxLength(static_cast<int>(limits::expressionBytes));
    m_completer.setWidget(this);
    m_completer.setCaseSensitivity(Qt::CaseInsensitive);
    m_completer.setFilterMode(Qt::MatchContains);
    m_completer.setMaxVisibleItems(14);
    connect(&m_completer, qOverload<const QString&>(&QCompleter::activated), this, &ExpressionEdit::complete);
    connect(this, &QLineEdit::textEdited, this, [this] {
        attempt([this] { read(); });
        const QString word = text().mid(wordStart(), cursorPosition() - wordStart());
        if (word.isEmpty() || word[0].isDigit()) {
            m_completer.popup()->hide();
        } else {
            suggest(word, true);
        }
    });
}

ExpressionEdit::~ExpressionEdit() {
    delete m_bubble;
}

void ExpressionEdit::showExpression(const std::optional<Expression>& expression) {
    if (std::exchange(m_shown, expression) != expression) {
        revert();
    }
}

void ExpressionEdit::offerColumns() {
    m_offersColumns = true;
    QAction* list = addAction(themedIcon("chevron"), TrailingPosition);
    list->setText("Choose a column");
    connect(list, &QAction::triggered, this, [this] {
        setFocus();
        suggest({}, false);
    });
}

void ExpressionEdit::enter(const QString& text) {
    setText(text);
    if (commit()) {
        emit finished();
    }
}

std::optional<Expression> ExpressionEdit::read() const {
    if (text().trimmed().isEmpty() || m_session.table() == nullptr) {
        return std::nullopt;
    }
    return m_session.table()->scope().read(text().toStdString());
}

bool ExpressionEdit::attempt(const std::function<void()>& work) {
    m_error.clear();
    m_errorStart = 0;
    try {
        work();
    } catch (const ExpressionError& error) {
        m_error = sentence(error.what());
        m_errorStart = QString::fromUtf8(text().toUtf8().left(static_cast<qsizetype>(error.position()))).size();
    } catch (const Error& error) {
        m_error = sentence(error.what());
    }
    dismiss(m_bubble);
    setToolTip(plainToolTip(m_error));
    update();
    return m_error.isEmpty();
}

bool ExpressionEdit::commit() {
    if (!attempt([this] { m_handler(read()); })) {
        showBubble();
        return false;
    }
    revert();
    return true;
}

void ExpressionEdit::revert() {
    // Laying out a list of a million rows would take seconds. Cut off like this, it cannot be entered by mistake.
    constexpr std::size_t longest = 100'000;
    const std::string whole = m_shown ? m_shown->text() : "";
    attempt([&] { setText(whole.size() > longest ? qt(whole.substr(0, 1000)) + "…" : qt(whole)); });
    setCursorPosition(0);
}

void ExpressionEdit::showBubble() {
    constexpr int widest = 360;
    const Inks inks(palette());
    m_bubble = new QLabel(window());
    m_bubble->setTextFormat(Qt::PlainText);
    m_bubble->setText(m_error);
    m_bubble->setAttribute(Qt::WA_TransparentForMouseEvents);
    m_bubble->setStyleSheet(QString("background: %1; color: %2; border: 1px solid %2; border-radius: 3px; padding: 4px")
                                .arg(inks.margin.name(), inks.error.name()));
    const int width = std::min(m_bubble->sizeHint().width(), widest);
    m_bubble->setWordWrap(true);
    m_bubble->resize(width, m_bubble->heightForWidth(width));
    const QPoint corner = mapTo(window(), QPoint());
    const bool fitsBelow = corner.y() + height() + m_bubble->height() < window()->height();
    m_bubble->move(std::min(corner.x(), window()->width() - width),
                   corner.y() + (fitsBelow ? height() + 2 : -m_bubble->height() - 2));
    m_bubble->show();
}

int ExpressionEdit::wordStart() const {
    const QString before = text().left(cursorPosition());
    if (before.count('`') % 2 == 1) {
        return static_cast<int>(before.lastIndexOf('`'));
    }
    return static_cast<int>(before.rend() - std::find_if_not(before.rbegin(), before.rend(), isPartOfName));
}

void ExpressionEdit::suggest(const QString& word, bool withFunctions) {
    if (m_session.table() == nullptr) {
        return;
    }
    QStringList names;
    for (const std::string& name : m_session.table()->scope().names()) {
        names << qt(quotedName(name));
    }
    for (const Function& function : allFunctions()) {
        if (withFunctions && qt(function.usage).startsWith(word, Qt::CaseInsensitive)) {
            names << qt(function.usage) + "  " + qt(function.help);
        }
    }
    std::ranges::stable_partition(names,
                                  [&](const QString& name) { return name.startsWith(word, Qt::CaseInsensitive); });
    m_isListingAll = word.isEmpty();
    m_names.setStringList(names);
    m_completer.setCompletionPrefix(word);
    m_completer.complete(QRect(
        0, 0, std::clamp(m_completer.popup()->sizeHintForColumn(0) + 24, width(), std::max(width(), 520)), height()));
}

void ExpressionEdit::complete(const QString& completion) {
    const bool isFunction = !completion.startsWith('`') && completion.contains('(');
    if (m_isListingAll) {
        selectAll();
    } else {
        setSelection(wordStart(), cursorPosition() - wordStart());
    }
    insert(isFunction ? completion.left(completion.indexOf('(') + 1) : completion);
    m_completer.popup()->hide();
    if (m_offersColumns && text() == completion) {
        enter(completion);
    }
}

void ExpressionEdit::keyPressEvent(QKeyEvent* event) {
    QAbstractItemView* popup = m_completer.popup();
    const bool isEnter = event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter;
    if (popup->isVisible() && (event->key() == Qt::Key_Tab || (isEnter && popup->currentIndex().isValid()))) {
        const QModelIndex chosen =
            popup->currentIndex().isValid() ? popup->currentIndex() : popup->model()->index(0, 0);
        complete(chosen.data().toString());
    } else if (isEnter) {
        popup->hide();
        enter(text());
    } else if (event->key() == Qt::Key_Escape && popup->isVisible()) {
        popup->hide();
    } else if (event->key() == Qt::Key_Escape) {
        revert();
        emit finished();
    } else {
        QLineEdit::keyPressEvent(event);
    }
}

void ExpressionEdit::focusInEvent(QFocusEvent* event) {
    QLineEdit::focusInEvent(event);
    if (m_offersColumns && event->reason() == Qt::MouseFocusReason) {
        emit clicked();
        // After the click has placed the cursor.
        QTimer::singleShot(0, this, &QLineEdit::selectAll);
    }
}

void ExpressionEdit::focusOutEvent(QFocusEvent* event) {
    QLineEdit::focusOutEvent(event);
    if (event->reason() != Qt::PopupFocusReason && event->reason() != Qt::ActiveWindowFocusReason) {
        if (isModified() && m_offersColumns && isVisible()) {
            commit();
        }
        dismiss(m_bubble);
    }
}

void ExpressionEdit::hideEvent(QHideEvent* event) {
    if (!event->spontaneous()) {
        revert();
    }
    dismiss(m_bubble);
}

void ExpressionEdit::dropEvent(QDropEvent* event) {
    QLineEdit::dropEvent(event);
    if (m_offersColumns && event->mimeData()->hasFormat(columnMimeType)) {
        m_completer.popup()->hide();
        enter(event->mimeData()->text());
    }
}

void ExpressionEdit::paintEvent(QPaintEvent* event) {
    QLineEdit::paintEvent(event);
    if (m_error.isEmpty()) {
        return;
    }
    const QString whole = text();
    const auto xOf = [&](qsizetype index) {
        return cursorRect().center().x() + fontMetrics().horizontalAdvance(whole.left(index)) -
               fontMetrics().horizontalAdvance(whole.left(cursorPosition()));
    };
    const auto wordEnd = std::find_if_not(whole.begin() + m_errorStart, whole.end(), isPartOfName) - whole.begin();
    const int left = std::max(xOf(m_errorStart), 2);
    QPolygonF wave;
    for (int x = left; x <= std::min(std::max(xOf(wordEnd), left + 8), width() - 2); x += 2) {
        wave << QPointF(x, height() - 4.5 + (wave.size() % 2 == 0 ? 1 : -1));
    }
    QPainter painter(this);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(QPen(Inks(palette()).error, 1.2));
    painter.drawPolyline(wave);
}

} // namespace milliard
