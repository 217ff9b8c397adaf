#pragma once

#include "widgets/session/session.h"

#include <QCompleter>
#include <QLabel>
#include <QLineEdit>
#include <QPointer>
#include <QStringListModel>

namespace milliard {

/// A box for an expression on the current table. It completes names and underlines errors.
class ExpressionEdit : public QLineEdit {
    Q_OBJECT

public:
    /// Gets a checked expression, or nothing if the box was emptied. It throws Error to refuse.
    using Handler = std::function<void(const std::optional<Expression>&)>;

    ExpressionEdit(Session& session, const QString& name, Handler handler, QWidget* parent = nullptr);
    ~ExpressionEdit() override;

    /// What the document holds. It does not disturb typing unless it has changed.
    void showExpression(const std::optional<Expression>& expression);

    /// Adds a button that lists the columns, and makes a dropped column replace the whole text.
    void offerColumns();

    void enter(const QString& text);
    const QString& error() const { return m_error; }

signals:
    /// Enter was pressed on a good expression, or Esc.
    void finished();
    void clicked();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    void focusInEvent(QFocusEvent* event) override;
    void focusOutEvent(QFocusEvent* event) override;
    void hideEvent(QHideEvent* event) override;
    void dropEvent(QDropEvent* event) override;
    void paintEvent(QPaintEvent* event) override;

private:
    std::optional<Expression> read() const;
    /// Runs `work`, and underlines what it refuses.
    bool attempt(const std::function<void()>& work);
    bool commit();
    void revert();
    void showBubble();

    int wordStart() const;
    void suggest(const QString& word, bool withFunctions);
    void complete(const QString& completion);

    Session& m_session;
    Handler m_handler;
    std::optional<Expression> m_shown;
    bool m_offersColumns = false;
    bool m_isListingAll = false;
    QStringListModel m_names;
    QCompleter m_completer;

    QString m_error;
    /// In characters of the text.
    qsizetype m_errorStart = 0;
    QPointer<QLabel> m_bubble;
};

} // namespace milliard
