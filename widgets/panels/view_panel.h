#pragma once

#include "widgets/session/action_registry.h"
#include "widgets/views/view_area.h"

#include <QComboBox>
#include <QFormLayout>
#include <QScrollArea>

namespace milliard {

/// The current view's settings.
class ViewPanel : public QScrollArea {
public:
    /// The actions that switch a view's settings must exist.
    ViewPanel(Session& session, ViewArea& views, ActionRegistry& actions);

    QSize sizeHint() const override { return {220, 480}; }

private:
    using Edit = std::function<void(ViewSettings&)>;
    using Follower = std::function<void(const View&)>;

    QFormLayout* addSection(const QString& title, std::function<bool(const ViewSettings&)> applies);
    void addStatistic(QFormLayout& form);
    void addColours(QFormLayout& form);
    void addBars(QFormLayout& form);
    void addFit(QFormLayout& form);
    void addAxis(QFormLayout& form, Direction direction);

    /// Check boxes for checkable actions, each with its own short text.
    QLayout* switches(const std::vector<std::pair<QString, QString>>& idsAndTexts);
    QComboBox* choice(const QString& name, const QStringList& items, std::function<void(ViewSettings&, int)> edit);

    /// Null once another view, or none, has become the current one.
    View* followedView() const;
    /// Throws Error to refuse.
    void change(const std::string& label, const Edit& edit);
    void giveKeyboardBack();
    void follow();

    Session& m_session;
    ViewArea& m_views;
    ActionRegistry& m_actions;
    QVBoxLayout* m_sections;
    /// Each brings one control up to date.
    std::vector<Follower> m_followers;
    /// The view that the controls show. What is typed in them but not entered goes to no other.
    std::optional<ViewId> m_followed;
};

} // namespace milliard
