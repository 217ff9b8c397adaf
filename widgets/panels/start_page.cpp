#include "widgets/panels/start_page.h"

#include "widgets/controls/small_widgets.h"
#include "widgets/look/icons.h"
#include "widgets/look/wording.h"

#include <QFileInfo>
#include <QPushButton>

namespace milliard {
namespace {

QPushButton* largeButton(QAction* action, const QString& text) {
    auto* button = new QPushButton(action->icon(), "  " + text);
    button->setIconSize({22, 22});
    button->setMinimumSize(230, 46);
    button->setToolTip(action->toolTip());
    QObject::connect(button, &QPushButton::clicked, action, &QAction::trigger);
    return button;
}

} // namespace

StartPage::StartPage(const ActionRegistry& actions, const Preferences& preferences) {
    auto* logo = new QLabel;
    logo->setPixmap(QIcon(":/milliard.svg").pixmap({96, 96}, devicePixelRatioF()));
    QLabel* title = plainLabel("Milliard");
    QFont large = title->font();
    large.setPointSizeF(large.pointSizeF() * 2.6);
    title->setFont(large);

    auto* buttons = new QHBoxLayout;
    buttons->addStretch();
    buttons->addWidget(largeButton(actions["file.open"], "Open a table…"));
    buttons->addWidget(largeButton(actions["vo.tap"], "Query an archive…"));
    buttons->addWidget(largeButton(actions["file.demo"], "Try a synthetic Milky Way"));
    buttons->addStretch();
    m_recent->setSpacing(0);

    auto* column = new QVBoxLayout(this);
    column->addStretch(2);
    column->addWidget(logo, 0, Qt::AlignHCenter);
    column->addWidget(title, 0, Qt::AlignHCenter);
    column->addWidget(faintLabel("Open a FITS, HDF5 or CSV file, or drop one here."), 0, Qt::AlignHCenter);
    column->addSpacing(20);
    column->addLayout(buttons);
    if (QAction* last = actions["file.continue"]; last->isEnabled()) {
        column->addWidget(largeButton(last, "Continue where you left off"), 0, Qt::AlignHCenter);
    }
    column->addSpacing(20);
    column->addLayout(m_recent);
    column->addStretch(3);

    connect(&preferences, &Preferences::changed, this,
            [this, &preferences] { listRecent(preferences.recentSources()); });
    listRecent(preferences.recentSources());
}

void StartPage::listRecent(const QStringList& sources) {
    while (QLayoutItem* item = m_recent->takeAt(0)) {
        item->widget()->deleteLater();
        delete item;
    }
    if (!sources.isEmpty()) {
        m_recent->addWidget(faintLabel("Recent"), 0, Qt::AlignHCenter);
    }
    for (const QString& source : sources) {
        QToolButton* button = iconButton("table", source, [this, source] { emit sourceChosen(source); });
        button->setText(QFileInfo(source).fileName().replace("&", "&&"));
        button->setToolTip(plainToolTip(source));
        button->setToolButtonStyle(Qt::ToolButtonTextBesideIcon);
        button->setFixedWidth(320);
        m_recent->addWidget(button, 0, Qt::AlignHCenter);
    }
}

} // namespace milliard
