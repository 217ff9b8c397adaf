#pragma once

#include "widgets/session/asker.h"

#include <QLabel>

namespace milliard {

/// A strip with a message and buttons.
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
    /// It lies over `place`, and grows upwards from there. Making room for it would have all views binned again.
    NoticeBar(Session& session, QWidget& place);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    void announce(const QString& message, bool isError, std::chrono::seconds duration);
    void takePlace();

    Session& m_session;
    QWidget& m_place;
    QTimer m_expiry;
    /// The step of the history at which an error came. It goes with the next edit that the user makes.
    std::optional<std::size_t> m_failedAt;
    bool m_hasUserActed = false;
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
