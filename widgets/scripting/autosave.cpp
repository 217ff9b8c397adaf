#include "widgets/scripting/autosave.h"

#include "core/script/workspace_file.h"
#include "widgets/look/wording.h"

#include <QUuid>

namespace milliard {
namespace {

const QString lastName = "last.milliard";

} // namespace

Autosave::Autosave(ScriptRunner& runner, const QString& folder)
    : m_runner(runner), m_isOn(!folder.isEmpty() && QDir().mkpath(folder)), m_folder(folder),
      m_file(m_folder.absoluteFilePath(QUuid::createUuid().toString(QUuid::Id128) + ".milliard")),
      m_lock(m_file + ".lock") {
    m_isOn = m_isOn && m_lock.tryLock();
    m_soon.setSingleShot(true);
    connect(&m_soon, &QTimer::timeout, this, [this] { flush(AtomicFile::Flush::Skip); });
    connect(&runner.session(), &Session::changed, this, &Autosave::followSession);
    connect(&runner.session(), &Session::navigated, this, &Autosave::followSession);
    runner.stage().beforeSave = [this] { flush(); };
}

void Autosave::followSession() {
    using namespace std::chrono_literals;
    const std::chrono::milliseconds delay = m_runner.stage().document.hasUnsavedEdits() ? 200ms : 2s;
    if (m_isOn && (!m_soon.isActive() || m_soon.remainingTimeAsDuration() > delay)) {
        m_soon.start(delay);
    }
}

bool Autosave::flush(AtomicFile::Flush how) {
    m_soon.stop();
    const script::Stage& stage = m_runner.stage();
    if (!m_isOn) {
        return false;
    }
    if (stage.document.workspace().tables.empty()) {
        QFile::remove(m_file);
        return false;
    }
    try {
        script::saveWorkspace(stage.document, stage.layout(), m_file.toStdString(), how);
        return true;
    } catch (const Error& error) {
        if (!std::exchange(m_hasComplained, true)) {
            emit m_runner.session().failed("Work cannot be recovered after a crash: " + qt(error.what()));
        }
        return false;
    }
}

void Autosave::retire() {
    if (flush()) {
        std::error_code ignored;
        std::filesystem::rename(m_file.toStdString(), m_folder.filePath(lastName).toStdString(), ignored);
    }
    m_isOn = false;
}

QString Autosave::abandoned() const {
    for (const QFileInfo& file :
         m_isOn ? m_folder.entryInfoList({"*.milliard"}, QDir::Files, QDir::Time) : QFileInfoList()) {
        QLockFile owner(file.filePath() + ".lock");
        // A lock is stale only once its program has gone, however old it is.
        owner.setStaleLockTime(0);
        if (file.fileName() != lastName && owner.tryLock()) {
            return file.absoluteFilePath();
        }
    }
    return {};
}

QString Autosave::last() const {
    return m_isOn && m_folder.exists(lastName) ? m_folder.absoluteFilePath(lastName) : QString();
}

} // namespace milliard
