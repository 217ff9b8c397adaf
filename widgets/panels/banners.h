#pragma once

#include "widgets/session/asker.h"

#include <QLabel>

namespace milliard {

/// A strip above the views, with a message and one button.
class Banner : public QWidget {
public:
    Banner(const QString& name, const QString& button, std::function<void()> onClick);

    QString text() const { return isHidden() ? QString() : m_label->text(); }

protected:
    void showMessage(const QString& text, bool isError);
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

} // namespace milliard
