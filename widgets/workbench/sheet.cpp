#include "widgets/workbench/sheet.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/document/cell_format.h"
#include "widgets/look/wording.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <QToolTip>

namespace milliard {

Sheet::Sheet(ScriptRunner& runner) : SheetGrid(runner.session()), m_runner(runner) {
    viewport()->setMouseTracking(true);
    setContextMenuPolicy(Qt::CustomContextMenu);
    m_editor->setAccessibleName("Cell");
    m_editor->setPlaceholderText("null");
    m_editor->setMaxLength(static_cast<int>(limits::cellBytes));
    m_editor->hide();
    m_editor->installEventFilter(this);
    connect(this, &SheetGrid::changed, m_editor,
            [this] { m_editor->setGeometry(rectOf(cursorCell()).adjusted(-1, -1, 0, 1)); });
}

void Sheet::change(std::string label, const std::function<void(SheetSettings&)>& edit) {
    SheetSettings sheet = session().table()->sheet;
    edit(sheet);
    session().run(commands::changeSheet(session().table()->id, sheet, std::move(label)));
}

void Sheet::copy(bool withNames) {
    if (columns().empty()) {
        return;
    }
    const std::vector marked(columns().begin() + std::min(cursorCell().column, anchor().column),
                             columns().begin() + std::max(cursorCell().column, anchor().column) + 1);
    PageRequest request{.first = std::min(cursorCell().place, anchor().place),
                        .count = std::abs(cursorCell().place - anchor().place) + 1};
    std::int64_t valuesPerRow = 0;
    for (const SheetColumn& column : marked) {
        request.expressions.push_back(column.value);
        valuesPerRow += static_cast<std::int64_t>(column.info.valuesPerRow());
    }
    if (request.count > limits::copiedCells / std::max<std::int64_t>(valuesPerRow, 1)) {
        emit session().failed(
            QString("At most %1 values can be copied. Export the rows instead.").arg(countText(limits::copiedCells)));
        return;
    }
    m_copier.stop();
    m_copier.ask({rows().queryFor(request)}, [this, marked, withNames](const Answers& answers) {
        if (answers.error.empty()) {
            QGuiApplication::clipboard()->setText(copiedText(answers.each[0].as<Page>()->values, marked, withNames));
        } else {
            m_copier.stop();
            emit session().failed(sentence(answers.error));
        }
    });
}

std::function<void()> Sheet::actionFor(const QKeyEvent& key) {
    const bool isFar = key.modifiers().testFlag(Qt::ControlModifier);
    const bool extends = key.modifiers().testFlag(Qt::ShiftModifier);
    const auto movingTo = [this, extends](Cell cell) { return [this, cell, extends] { moveCursor(cell, extends); }; };
    const auto [place, column] = cursorCell();
    const int lastColumn = static_cast<int>(columns().size()) - 1;
    if (key.modifiers().testFlag(Qt::AltModifier) || session().table() == nullptr) {
        return {};
    }
    switch (key.key()) {
    case Qt::Key_Up:
        return movingTo({isFar ? 0 : place - 1, column});
    case Qt::Key_Down:
        return movingTo({isFar ? rows().total() : place + 1, column});
    case Qt::Key_Left:
        return movingTo({place, isFar ? 0 : column - 1});
    case Qt::Key_Right:
        return movingTo({place, isFar ? lastColumn : column + 1});
    case Qt::Key_PageUp:
        return movingTo({place - linesInView(), column});
    case Qt::Key_PageDown:
        return movingTo({place + linesInView(), column});
    case Qt::Key_Home:
        return movingTo({isFar ? 0 : place, isFar ? column : 0});
    case Qt::Key_End:
        return movingTo({isFar ? rows().total() : place, isFar ? column : lastColumn});
    case Qt::Key_Return:
    case Qt::Key_Enter:
    case Qt::Key_F2:
        return [this] { startTyping({}); };
    case Qt::Key_Delete:
    case Qt::Key_Backspace:
        return [this] {
            session().attempt([this] {
                if (const std::string line = cellLine(); !line.empty()) {
                    m_runner.start(line + "null");
                }
            });
        };
    default:
        break;
    }
    if (key.matches(QKeySequence::Copy)) {
        return [this] { copy(false); };
    }
    if (key.matches(QKeySequence::SelectAll)) {
        return [this] { markAll(); };
    }
    if (key.matches(QKeySequence::Paste)) {
        return [this] { emit pasteRequested(); };
    }
    // While the table is locked, letters stay the tools' shortcuts.
    if (session().table()->isUnlocked && !isFar && !key.text().isEmpty() && key.text()[0].isPrint()) {
        return [this, text = key.text()] { startTyping(text); };
    }
    return {};
}

bool Sheet::event(QEvent* event) {
    if (event->type() == QEvent::ShortcutOverride && actionFor(*static_cast<QKeyEvent*>(event))) {
        event->accept();
        return true;
    }
    return SheetGrid::event(event);
}

void Sheet::keyPressEvent(QKeyEvent* event) {
    const std::function<void()> action = m_editor->isVisible() ? nullptr : actionFor(*event);
    action ? action() : event->ignore();
}

bool Sheet::viewportEvent(QEvent* event) {
    if (event->type() != QEvent::ToolTip) {
        return SheetGrid::viewportEvent(event);
    }
    const auto* help = static_cast<QHelpEvent*>(event);
    const Cell cell = cellAt(help->pos());
    QString text;
    if (cell.column >= 0) {
        const SheetColumn& column = columns()[cell.column];
        const std::optional<Value> value =
            column.info.isArray() ? std::nullopt : rows().valueAt(cell.place, column.value);
        text = cell.place < 0
                   ? titleOf(column.info) + "\n" + qt(column.info.description) + "\nClick to sort, and drag to move."
               : value ? qt(exactText(*value, column.info))
                       : rows().textAt(cell.place, column).value_or("");
    }
    QToolTip::showText(help->globalPos(), plainToolTip(text.replace("\n\n", "\n").left(2000)), this, rectOf(cell));
    return true;
}

int Sheet::edgeAt(QPoint pixel) const {
    constexpr int reach = 4;
    const Cell cell = cellAt(pixel - QPoint(reach, 0));
    return cell.place < 0 && cell.column >= 0 && rectOf(cell).right() - pixel.x() < reach ? cell.column : -1;
}

void Sheet::mousePressEvent(QMouseEvent* event) {
    const Cell cell = cellAt(event->pos());
    const bool isLeft = event->button() == Qt::LeftButton;
    if (!finishTyping()) {
        return;
    }
    m_grip = !isLeft                     ? Grip::None
             : edgeAt(event->pos()) >= 0 ? Grip::Edge
             : cell.place >= 0           ? Grip::Cells
             : cell.column >= 0          ? Grip::Heading
                                         : Grip::None;
    m_gripped = m_grip == Grip::Edge ? edgeAt(event->pos()) : cell.column;
    if (cell.place < 0 && cell.column >= 0 && m_grip != Grip::Edge) {
        session().setColumn(columns()[cell.column].info.name);
        if (!isLeft) {
            showColumn(session().column());
        }
    } else if (cell.place >= 0 && (isLeft || cursorCell() == anchor())) {
        const bool extends = event->modifiers().testFlag(Qt::ShiftModifier);
        // A row's number stands for the whole row.
        if (cell.column < 0 && !extends) {
            moveCursor({cell.place, static_cast<int>(columns().size())});
        }
        moveCursor({cell.place, std::max(cell.column, 0)}, extends || cell.column < 0);
    }
}

void Sheet::mouseMoveEvent(QMouseEvent* event) {
    const Cell cell = cellAt(event->pos());
    if (m_grip == Grip::Edge) {
        setWidth(m_gripped, event->pos().x() - rectOf({-1, m_gripped}).left());
    } else if (m_grip == Grip::Cells) {
        moveCursor({cell.place < 0 ? cursorCell().place - 1 : cell.place,
                    cell.column < 0 || m_gripped < 0 ? cursorCell().column : cell.column},
                   true);
    }
    const bool isCarrying = m_grip == Grip::Heading && cell.column != m_gripped;
    viewport()->setCursor(isCarrying                                          ? Qt::ClosedHandCursor
                          : m_grip == Grip::Edge || edgeAt(event->pos()) >= 0 ? Qt::SplitHCursor
                                                                              : Qt::ArrowCursor);
}

void Sheet::mouseReleaseEvent(QMouseEvent* event) {
    const int column = cellAt(event->pos()).column;
    if (std::exchange(m_grip, Grip::None) == Grip::Heading && column >= 0) {
        column == m_gripped ? sortBy(column) : moveColumn(m_gripped, column);
    }
    viewport()->unsetCursor();
}

void Sheet::mouseDoubleClickEvent(QMouseEvent* event) {
    cellAt(event->pos()) == cursorCell() ? startTyping({}) : mousePressEvent(event);
}

void Sheet::sortBy(int column) {
    change("Sort Rows", [key = Expression::named(columns()[column].info.name)](SheetSettings& sheet) {
        const bool isKey = sheet.order && sheet.order->expression == key;
        sheet.order = isKey && sheet.order->isDescending ? std::nullopt : std::optional(SortKey{key, isKey});
    });
}

void Sheet::moveColumn(int from, int to) {
    change("Move Column", [&](SheetSettings& sheet) {
        std::vector<std::string> natural;
        std::ranges::transform(session().table()->columns(), std::back_inserter(natural), &Definition::name);
        std::vector<std::string> wanted = sheet.arranged(natural);
        std::erase(wanted, columns()[from].info.name);
        wanted.insert(std::ranges::find(wanted, columns()[to].info.name) + (to > from ? 1 : 0),
                      columns()[from].info.name);
        sheet.arrange(wanted, natural);
    });
}

std::string Sheet::cellLine() const {
    const std::optional<std::int64_t> row = rows().rowAt(cursorCell().place);
    if (!session().table()->isUnlocked) {
        fail("the table is read-only; press Unlock to edit it");
    }
    if (!row || cursorColumn() == nullptr) {
        return {};
    }
    if (!cursorColumn()->isStored || cursorColumn()->info.isArray()) {
        fail("only a stored column with one value in each row can be typed into");
    }
    return fmt::format("table {} cell {} {} ", static_cast<int>(session().table()->id), *row,
                       scriptWord(cursorColumn()->info.name));
}

void Sheet::startTyping(const std::optional<QString>& text) {
    session().attempt([&] {
        moveCursor(cursorCell());
        m_editedCell = cellLine();
        const std::optional<Value> value =
            m_editedCell.empty() ? std::nullopt : rows().valueAt(cursorCell().place, cursorColumn()->value);
        if (!value) {
            return;
        }
        const SheetColumn& column = *cursorColumn();
        m_editsText = column.info.type == DataType::String;
        m_editor->setText(text.value_or(*value == Value()
                                            ? ""
                                            : qt(column.look.isAngle() ? shownText({*value}, column.info, column.look)
                                                                       : exactText(*value, column.info))));
        m_editor->setModified(text.has_value());
        m_editor->show();
        m_editor->setFocus();
        if (!text) {
            m_editor->selectAll();
        }
    });
}

bool Sheet::finishTyping() {
    bool isDone = !m_editor->isVisible() || !m_editor->isModified();
    if (!isDone) {
        const std::string text = m_editor->text().toStdString();
        const bool isNull =
            text.empty() || (!m_editsText && (trimmed(text).empty() || equalIgnoringCase(trimmed(text), "null")));
        session().attempt([&] {
            m_runner.start(m_editedCell + (isNull ? "null" : scriptWord(text)));
            isDone = true;
        });
    }
    if (isDone) {
        stopTyping();
    }
    return isDone;
}

void Sheet::stopTyping() {
    m_editor->setModified(false);
    if (m_editor->hasFocus()) {
        setFocus();
    }
    m_editor->hide();
}

bool Sheet::eventFilter(QObject* watched, QEvent* event) {
    if (watched != m_editor) {
        return SheetGrid::eventFilter(watched, event);
    }
    const int key = event->type() == QEvent::KeyPress ? static_cast<QKeyEvent*>(event)->key() : 0;
    const int down = key == Qt::Key_Return || key == Qt::Key_Enter || key == Qt::Key_Down ? 1
                     : key == Qt::Key_Up                                                  ? -1
                                                                                          : 0;
    const int across = key == Qt::Key_Tab ? 1 : key == Qt::Key_Backtab ? -1 : 0;
    if (key == Qt::Key_Escape) {
        stopTyping();
    } else if ((down != 0 || across != 0) && finishTyping()) {
        moveCursor({cursorCell().place + down, cursorCell().column + across});
    } else if (event->type() == QEvent::FocusOut && m_editor->isModified() &&
               static_cast<QFocusEvent*>(event)->reason() != Qt::PopupFocusReason && isActiveWindow()) {
        finishTyping();
    }
    return key == Qt::Key_Escape || down != 0 || across != 0;
}

} // namespace milliard
