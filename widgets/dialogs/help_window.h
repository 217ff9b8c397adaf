#pragma once

#include <QLineEdit>
#include <QListWidget>
#include <QTextBrowser>

namespace milliard {

/// The manual's pages, with a search through them all.
class HelpWindow : public QWidget {
public:
    explicit HelpWindow(QWidget* parent);

    /// Such as "cli.md#match".
    void showPage(const QUrl& link);

private:
    void search();
    void findNext();

    QLineEdit* m_search = new QLineEdit;
    QListWidget* m_pages = new QListWidget;
    QTextBrowser* m_text = new QTextBrowser;
};

} // namespace milliard
