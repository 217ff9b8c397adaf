#include "widgets/workbench/console.h"

#include "core/base/limits.h"
#include "widgets/look/theme.h"
#include "widgets/look/wording.h"

#include <QBoxLayout>
#include <QFontDatabase>
#include <QKeyEvent>
#include <QScrollBar>

namespace milliard {

Console::Console(ScriptRunner& runner) : m_runner(runner) {
    constexpr int mostLines = 5000;
    setFocusProxy(m_input);
    m_output->setAccessibleName("The console's output");
    m_output->setReadOnly(true);
    m_output->setFrameShape(QFrame::NoFrame);
    m_output->setLineWrapMode(QPlainTextEdit::NoWrap);
    m_output->setMaximumBlockCount(mostLines);
    m_output->setMinimumHeight(fontMetrics().height());
    m_input->setAccessibleName("Console");
    m_input->setPlaceholderText("Type a command, or help");
    m_input->setMaxLength(static_cast<int>(limits::expressionBytes));
    m_input->installEventFilter(this);
    // A line may bring new views, and the next one must not be taken for their shortcuts.
    m_input->setProperty("keepsFocus", true);
    auto* column = new QVBoxLayout(this);
    column->setContentsMargins({});
    column->setSpacing(2);
    for (QWidget* part : std::initializer_list<QWidget*>{m_output, m_input}) {
        part->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
        column->addWidget(part);
    }
    const auto writing = [this](QColor Inks::* ink) {
        return [this, ink](const QString& text) { write(text, Inks(palette()).*ink); };
    };
    connect(m_input, &QLineEdit::returnPressed, this, &Console::enter);
    connect(&runner, &ScriptRunner::printed, this, writing(&Inks::text));
    connect(&runner.session(), &Session::informed, this, writing(&Inks::faint));
    connect(&runner.session(), &Session::warned, this, writing(&Inks::error));
    connect(&runner.session(), &Session::failed, this, writing(&Inks::error));
}

void Console::offer(const QString& line) {
    m_input->setText(line);
    m_input->setFocus();
}

void Console::enter() {
    const QString text = m_input->text().trimmed();
    if (text.isEmpty()) {
        return;
    }
    m_entered << text;
    m_recalled = m_entered.size();
    m_input->clear();
    write("> " + text.left(500), Inks(palette()).faint);
    // Several lines may have been pasted.
    m_runner.replay(script::linesOfScript(text.toStdString()), {},
                    [this](const std::string& error) { write(sentence(error), Inks(palette()).error); });
}

void Console::write(const QString& text, const QColor& colour) {
    if (text.isEmpty()) {
        return;
    }
    QTextCharFormat format;
    format.setForeground(colour);
    m_output->moveCursor(QTextCursor::End);
    m_output->textCursor().insertText(
        (m_output->document()->isEmpty() ? "" : "\n") + (text.endsWith('\n') ? text.chopped(1) : text), format);
    m_output->verticalScrollBar()->triggerAction(QScrollBar::SliderToMaximum);
    m_output->horizontalScrollBar()->setValue(0);
}

bool Console::eventFilter(QObject* /*input*/, QEvent* event) {
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    if (key != Qt::Key_Up && key != Qt::Key_Down) {
        return false;
    }
    m_recalled = std::clamp<qsizetype>(m_recalled + (key == Qt::Key_Up ? -1 : 1), 0, m_entered.size());
    m_input->setText(m_entered.value(m_recalled));
    return true;
}

} // namespace milliard
