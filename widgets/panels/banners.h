#pragma once

#include "widgets/session/asker.h"

#include <QLabel>

namespace milliard {

/// A strip above the views, with a message and buttons.
class Banner : public QWidget {
public:
    Banner(const QString& name, const QString& button, std::function<void()> onClick);

    QString text() const { return isHidden() ? QString() : m_label->text(); }

    void addButton(const QString& text, std::function<void()> onClick);
    void showMessage(const QString& text, bool isError);

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    QLabel* m_label;
    bool m_isError = false;
};

/// The latest error or piece of news, for a while.
class NoticeBar : public Banner {
public:
    explicit NoticeBar(Session& session);

private:
    QTimer m_expiry;
};

/// Stays for as long as the current table is filtered.
class FilterBar : public Banner {
public:
    explicit FilterBar(Session& session);

private:
    void followSession();

    Session& m_session;
    Asker m_asker{m_session, "Counting"};
};

/// Stays for as long as queries wait for the user's word.
class RequestBar : public Banner {
public:
    explicit RequestBar(Session& session);
};

} // namespace milliard
