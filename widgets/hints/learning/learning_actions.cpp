#include "widgets/hints/learning/learning_actions.h"

#include "core/document/column_roles.h"
#include "core/document/learnt_columns.h"
#include "core/document/sky_columns.h"
#include "core/document/typed.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/dialogs/command_dialog.h"
#include "widgets/look/wording.h"

#include <QListWidget>

namespace milliard {
namespace {

/// What a star cluster's members share, or else the current view's axes.
std::vector<std::string> likelyFeatures(const Session& session) {
    const TableInfo table = withDefinitions(session.table()->scope());
    std::vector<std::string> names;
    for (const Role role : {Role::Parallax, Role::MotionInRightAscension, Role::MotionInDeclination,
                            Role::RightAscension, Role::Declination}) {
        if (const ColumnInfo* column = findColumn(table, role)) {
            names.push_back(quotedName(column->name));
        }
    }
    if (findColumn(table, Role::MotionInRightAscension) == nullptr && session.view() != nullptr) {
        names.clear();
        for (const Direction direction : session.view()->directions()) {
            names.push_back(session.view()->axis(direction).coordinate().text());
        }
    }
    return names;
}

/// The fields that both dialogs have.
class LearningForm {
public:
    /// It starts from the settings of the column that it would replace, if there is one.
    LearningForm(CommandDialog& dialog, const Session& session, Learning::Method usual)
        : m_dialog(&dialog), m_usualName(usualLearntName(*session.table(), {.method = usual})),
          m_earlier{.method = usual} {
        constexpr std::size_t perRow = 3;
        const Learning* earlier = learningBehind(*session.table(), m_usualName);
        if (earlier != nullptr && earlier->classifies() == m_earlier.classifies()) {
            m_earlier = *earlier;
        }
        std::vector<std::string> likely =
            m_earlier.features.empty() ? likelyFeatures(session) : std::vector<std::string>();
        for (const Expression& feature : m_earlier.features) {
            (likely.size() < 2 * perRow ? likely.emplace_back() : likely.back() += ", ") += feature.text();
        }
        likely.resize(2 * perRow);
        for (const std::string& text : likely) {
            const bool isLast = &text == &likely.back();
            m_features << dialog.expression(QString("Expression %1").arg(m_features.size() + 1), *session.table(), text,
                                            isLast ? "a, b, …" : "");
        }
        dialog.addRow("Tell apart by", {m_features.begin(), m_features.begin() + perRow});
        dialog.addRow({}, {m_features.begin() + perRow, m_features.end()});
        m_scaled = dialog.check("Divide each by its interquartile range", m_earlier.isScaled);
        dialog.addRow({}, {m_scaled});
    }

    /// Each is the method's word, and what it is for.
    void addMethods(const QList<std::pair<QString, QString>>& methods) {
        m_method = m_dialog->choice("Method", {});
        for (const auto& [word, text] : methods) {
            m_method->addItem(text, word);
        }
        m_method->setCurrentIndex(m_method->findData(qt(methodNames.at(static_cast<std::size_t>(m_earlier.method)))));
        m_dialog->addRow("Method", {m_method});
    }

    const Learning& earlier() const { return m_earlier; }

    /// It shows only with these methods, or without any with all.
    void addSetting(const QString& label, const std::string& keyword, std::int64_t Learning::* setting,
                    const QString& hint, const QStringList& methods = {}) {
        addSetting(label, keyword,
                   m_dialog->text(label, m_earlier.*setting > 0 ? QString::number(m_earlier.*setting) : "", hint),
                   methods);
    }

    void addSetting(const QString& label, const std::string& keyword, QWidget* field, const QStringList& methods) {
        m_dialog->addRow(label, {field});
        const auto follow = [dialog = m_dialog, method = m_method, field, methods] {
            dialog->showRow(field, methods.isEmpty() || methods.contains(method->currentData().toString()));
            dialog->adjustSize();
        };
        QObject::connect(m_method, &QComboBox::currentIndexChanged, m_dialog, follow);
        follow();
        m_settings.emplace_back(keyword, field);
    }

    void addEnding(const TableState& table) {
        addSetting("Fit at most", "sample", &Learning::fittedRows,
                   "a sample that suits the method; all rows get a label");
        addSetting("Seed", "seed", &Learning::seed, "0");
        m_rows = m_dialog->rows("Rows", table);
        m_name = m_dialog->text("New column", qt(m_usualName));
        m_dialog->addRow("Rows", {m_rows});
        m_dialog->addRow("New column", {m_name});
    }

    std::string words() const {
        std::vector<std::string> features;
        for (const QComboBox* box : m_features) {
            std::ranges::copy(splitAtCommas(textOf(box)), std::back_inserter(features));
        }
        if (features.empty()) {
            fail("say what to tell the rows apart by");
        }
        std::string words =
            " on " + scriptList(features) + " method " + m_method->currentData().toString().toStdString();
        for (const auto& [keyword, field] : m_settings) {
            const auto* text = qobject_cast<const QLineEdit*>(field);
            words += field->isHidden() ? ""
                     : text != nullptr ? scriptOption(keyword, textOf(text))
                                       : scriptFlag(qobject_cast<const QCheckBox*>(field)->isChecked(), keyword);
        }
        return words + scriptFlag(!m_scaled->isChecked(), "unscaled") + rowsOption("of", m_rows) +
               scriptOption("named", textOf(m_name));
    }

private:
    CommandDialog* m_dialog;
    std::string m_usualName;
    Learning m_earlier;
    QList<QComboBox*> m_features;
    QCheckBox* m_scaled = nullptr;
    QComboBox* m_method = nullptr;
    std::vector<std::pair<std::string, QWidget*>> m_settings;
    QComboBox* m_rows = nullptr;
    QLineEdit* m_name = nullptr;
};

void askToCluster(ScriptRunner& runner, QWidget* parent) {
    auto* dialog = new CommandDialog(runner, "Find Clusters", "Cluster", parent);
    LearningForm form(*dialog, runner.session(), Learning::Method::Hdbscan);
    form.addMethods({{"hdbscan", "HDBSCAN: dense clumps of any shape, among noise"},
                     {"kmeans", "k-means: parts all rows by the nearest centre"},
                     {"gmm", "Gaussian mixture: ellipsoids that may overlap"}});
    form.addSetting("Clusters", "clusters", &Learning::clusters, "8", {"kmeans", "gmm"});
    form.addSetting("Least size", "min-size", &Learning::leastSize, "20 rows, or 0.05% if that is more", {"hdbscan"});
    form.addSetting("Neighbours", "neighbours", &Learning::neighbours, "the least size, up to 20; more make more noise",
                    {"hdbscan"});
    form.addSetting({}, "leaves",
                    dialog->check("Take the finest clusters, and not the most lasting", form.earlier().takesLeaves),
                    {"hdbscan"});
    form.addEnding(*runner.session().table());
    dialog->open([form] { return "cluster" + form.words(); });
}

QListWidget* selectionList(CommandDialog& dialog, const Session& session) {
    auto* list = new QListWidget;
    list->setAccessibleName("Selections");
    for (const NamedSelection& named : session.table()->selections) {
        (new QListWidgetItem(qt(named.name), list))
            ->setCheckState(&named == session.selection() ? Qt::Checked : Qt::Unchecked);
    }
    list->setFixedHeight(std::clamp(list->count(), 1, 4) *
                             std::max(list->sizeHintForRow(0), list->fontMetrics().height()) +
                         2 * list->frameWidth());
    QObject::connect(list, &QListWidget::itemChanged, &dialog, &CommandDialog::showLine);
    return list;
}

void askToClassify(ScriptRunner& runner, QWidget* parent) {
    const TableState& table = *runner.session().table();
    auto* dialog = new CommandDialog(runner, "Classify", "Classify", parent);
    QComboBox* teacher =
        dialog->choice("Learn from", {"selections: more rows like these", "a column of labels, where it is not null"});
    QListWidget* selections = selectionList(*dialog, runner.session());
    QComboBox* labels = dialog->expression("Labels", table);
    dialog->addRow("Learn from", {teacher});
    dialog->addRow("Selections", {selections});
    dialog->addRow("Labels", {labels});
    const auto follow = [=] {
        dialog->showRow(selections, teacher->currentIndex() == 0);
        dialog->showRow(labels, teacher->currentIndex() == 1);
    };
    teacher->setCurrentIndex(table.selections.empty() ? 1 : 0);
    QObject::connect(teacher, &QComboBox::currentIndexChanged, dialog, follow);
    follow();
    LearningForm form(*dialog, runner.session(), Learning::Method::Forest);
    form.addMethods({{"forest", "random forest"}, {"neighbours", "nearest neighbours"}});
    form.addSetting("Trees", "trees", &Learning::trees, "100", {"forest"});
    form.addSetting("Neighbours", "neighbours", &Learning::neighbours, "5", {"neighbours"});
    form.addEnding(table);
    dialog->open([=] {
        std::vector<std::string> names;
        for (int row = 0; row < selections->count(); ++row) {
            if (selections->item(row)->checkState() == Qt::Checked) {
                names.push_back(selections->item(row)->text().toStdString());
            }
        }
        const bool isByLabels = teacher->currentIndex() == 1;
        if (isByLabels ? textOf(labels).empty() : names.empty()) {
            fail("say which {} to learn from", isByLabels ? "column" : "selections");
        }
        return (isByLabels ? "classify by " + scriptWord(textOf(labels)) : "classify like " + scriptList(names)) +
               form.words();
    });
}

} // namespace

void addLearningActions(ScriptRunner& runner, ActionRegistry& actions, QWidget& window) {
    const auto hasTable = [&session = runner.session()] { return session.table() != nullptr; };
    actions.add({"analyse.cluster", "Find &Clusters…", {}, {}, [&] { askToCluster(runner, &window); }, hasTable});
    actions.add({"analyse.classify", "Classif&y…", {}, {}, [&] { askToClassify(runner, &window); }, hasTable});
}

} // namespace milliard
