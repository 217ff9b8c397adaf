#pragma once

#include <QHeaderView>
#include <QTreeWidget>

namespace milliard {

/// Gives a tree the look that all panels' lists share: flat, with a first column that takes the spare width.
inline void dressAsPanelList(QTreeWidget& list, const QString& name, int columns) {
    list.setAccessibleName(name);
    list.setColumnCount(columns);
    list.setHeaderHidden(true);
    list.setRootIsDecorated(false);
    list.setUniformRowHeights(true);
    list.setFrameShape(QFrame::NoFrame);
    list.setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    list.setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Expanding);
    list.setMinimumHeight(30);
    list.header()->setStretchLastSection(false);
    list.header()->setMinimumSectionSize(0);
    list.header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    list.header()->setSectionResizeMode(0, QHeaderView::Stretch);
}

} // namespace milliard
