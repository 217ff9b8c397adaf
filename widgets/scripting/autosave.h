#pragma once

#include "core/base/atomic_file.h"
#include "widgets/scripting/script_runner.h"

#include <QDir>
#include <QLockFile>
#include <QTimer>

namespace milliard {

/// Keeps the workspace, unsaved edits too, in a file of its own, which a crash leaves behind.
class Autosave : public QObject {
public:
    /// With an empty `folder` it does nothing.
    Autosave(ScriptRunner& runner, const QString& folder);

    /// The latest file of a program that did not end in order; empty if there is none.
    QString abandoned() const;
    /// The workspace that was open when a window last closed; empty if there is none.
    QString last() const;
    bool owns(const QString& file) const { return m_isOn && QFileInfo(file).absoluteDir() == m_folder; }

    /// Returns whether the file is up to date.
    bool flush(AtomicFile::Flush how = AtomicFile::Flush::ToDisk);
    /// For when the window closes: the file becomes the last one.
    void retire();

private:
    void followSession();

    ScriptRunner& m_runner;
    bool m_isOn;
    QDir m_folder;
    QString m_file;
    QLockFile m_lock;
    QTimer m_soon;
    bool m_hasComplained = false;
};

} // namespace milliard
