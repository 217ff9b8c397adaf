#pragma once

#include "widgets/controls/expression_edit.h"
#include "widgets/controls/limits_edit.h"
#include "widgets/session/action_registry.h"
#include "widgets/views/view_area.h"

#include <QComboBox>
#include <QFormLayout>
#include <QSpinBox>

namespace milliard {

/// Sections of controls that follow the current view and change it.
class ViewForm : public QWidget {
public:
    using Edit = std::function<void(ViewSettings&)>;
    using Applies = std::function<bool(const ViewSettings&)>;

    ViewForm(Session& session, ViewArea& views, ActionRegistry& actions);

    Session& session() const { return m_session; }
    ActionRegistry& registry() const { return m_actions; }
    /// Null once another view, or none, has become the current one.
    View* followedView() const;
    /// Throws Error to refuse.
    void change(const std::string& label, const Edit& edit);

    QFormLayout& addSection(const QString& title, Applies applies);
    /// A row of the latest section, which shows wherever that does unless it has an `applies` of its own.
    void addRow(const QString& label, QWidget* field, Applies applies = {});
    /// `follower` brings controls of the latest section up to date, while that is shown.
    void onView(std::function<void(const View&)> follower);
    /// Call it when all sections are there.
    void finish();

    // The controls. Each shows what `shown` gives, and `name` is that of its edit too.
    QComboBox* choice(const QString& name, const QStringList& items, std::function<int(const ViewSettings&)> shown,
                      std::function<void(ViewSettings&, int)> edit);
    ExpressionEdit* expression(const QString& name, const QString& hint,
                               std::function<std::optional<Expression>(const ViewSettings&)> shown,
                               std::function<void(ViewSettings&, const std::optional<Expression>&)> edit);
    QSpinBox* count(const QString& name, int least, int most, int& (*setting)(ViewSettings&));
    QLineEdit* label(const QString& name, std::function<std::string&(ViewSettings&)> setting);
    LimitsEdit* limits(const QString& name, std::function<std::optional<Interval>(const View&)> shown,
                       std::function<void(ViewSettings&, Interval)> edit);
    /// Check boxes for checkable actions, each with its own short text.
    QWidget* switches(const std::vector<std::pair<QString, QString>>& idsAndTexts);
    QWidget* button(const QString& id);
    static QWidget* rowOf(const QList<QWidget*>& fields);
    void giveKeyboardBack() const;

private:
    void attemptChange(const QString& name, const Edit& edit);
    void follow();

    Session& m_session;
    ViewArea& m_views;
    ActionRegistry& m_actions;
    QVBoxLayout* m_sections;
    QFormLayout* m_latest = nullptr;
    Applies m_latestApplies;
    std::vector<std::function<void(const View&)>> m_followers;
    /// The view that the controls show. What is typed in them but not entered goes to no other.
    std::optional<ViewId> m_followed;
};

QStringList stretchNames();

} // namespace milliard
