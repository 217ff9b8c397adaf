#pragma once

#include "widgets/session/session.h"

#include "core/query/completion.h"
#include <QCompleter>
#include <QPlainTextEdit>
#include <QStandardItemModel>

namespace milliard {

/// A box for ADQL, which colours its words and completes them.
class QueryEdit : public QPlainTextEdit {
    Q_OBJECT

public:
    explicit QueryEdit(Session& session);

    std::string query() const { return toPlainText().toStdString(); }
    /// As one step that the box can undo.
    void replaceQuery(const QString& text);
    /// Underlines the word at that byte, or none.
    void markFault(std::optional<std::size_t> position);
    void goToFault();
    /// More to complete.
    adql::Vocabulary& archive() { return m_archive; }

signals:
    /// Ctrl+Enter, which a list of completions would keep from the window.
    void entered();

protected:
    void keyPressEvent(QKeyEvent* event) override;
    bool focusNextPrevChild(bool next) override;
    void changeEvent(QEvent* event) override;

private:
    void colour();
    void suggest(bool isAskedFor);
    void complete(const QModelIndex& choice);

    Session& m_session;
    adql::Vocabulary m_archive;
    QStandardItemModel m_choices;
    QCompleter m_completer{&m_choices};
    /// Of what a choice replaces, in characters.
    int m_wordStart = 0;
    std::optional<int> m_fault;
};

} // namespace milliard
