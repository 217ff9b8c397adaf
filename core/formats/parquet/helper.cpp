#include "core/formats/parquet/helper.h"

#include <QStandardPaths>

#include <filesystem>

namespace milliard::parquet {
namespace {

constexpr int pollMilliseconds = 50;

/// The one that MILLIARD_PARQUET names, or else one beside this program or on the PATH.
QString helperPath() {
    if (qEnvironmentVariableIsSet("MILLIARD_PARQUET")) {
        return QStandardPaths::findExecutable(qEnvironmentVariable("MILLIARD_PARQUET"));
    }
    std::error_code ignored;
    const QString ownFolder =
        QString::fromStdString(std::filesystem::read_symlink("/proc/self/exe", ignored).parent_path());
    const QString beside = QStandardPaths::findExecutable("milliard-parquet", {ownFolder});
    return beside.isEmpty() ? QStandardPaths::findExecutable("milliard-parquet") : beside;
}

} // namespace

std::string whyNoHelper() {
    return !helperPath().isEmpty()
               ? ""
               : "Parquet needs the program milliard-parquet, which is built with Milliard where Apache "
                 "Arrow is found; install Arrow (conda-forge's libparquet), and build again with "
                 "MILLIARD_ARROW set to its folder";
}

Helper::Helper(const QString& command, const std::string& file, std::string context, Progress progress)
    : m_context(std::move(context)), m_progress(std::move(progress)) {
    if (const std::string obstacle = whyNoHelper(); !obstacle.empty()) {
        fail("{}: {}", m_context, obstacle);
    }
    m_process.start(helperPath(), {command, QString::fromStdString(file)});
    if (!m_process.waitForStarted(-1)) {
        fail("{}: milliard-parquet does not start: {}", m_context, m_process.errorString().toStdString());
    }
}

Helper::~Helper() {
    m_process.kill();
    m_process.waitForFinished(-1);
}

void Helper::receive(void* bytes, std::size_t count) {
    for (auto* next = static_cast<char*>(bytes); count > 0;) {
        m_progress.throwIfCancelled();
        const auto got =
            static_cast<std::size_t>(std::max<qint64>(m_process.read(next, static_cast<qint64>(count)), 0));
        next += got;
        count -= got;
        if (got == 0 && m_process.state() == QProcess::NotRunning) {
            failWithItsWords();
        }
        if (got == 0) {
            m_process.waitForReadyRead(pollMilliseconds);
        }
    }
}

void Helper::send(const void* bytes, std::size_t count) {
    constexpr qint64 mostWaiting = 1 << 20;
    if (m_process.state() == QProcess::Running && count > 0) {
        m_process.write(static_cast<const char*>(bytes), static_cast<qint64>(count));
    }
    while (m_process.state() == QProcess::Running && m_process.bytesToWrite() > mostWaiting) {
        m_progress.throwIfCancelled();
        if (!m_process.waitForBytesWritten(pollMilliseconds) && m_process.error() == QProcess::WriteError) {
            failWithItsWords();
        }
    }
    if (m_process.state() != QProcess::Running) {
        failWithItsWords();
    }
}

void Helper::finish() {
    m_process.closeWriteChannel();
    while (m_process.state() != QProcess::NotRunning) {
        m_progress.throwIfCancelled();
        m_process.waitForFinished(pollMilliseconds);
    }
    if (m_process.exitStatus() != QProcess::NormalExit || m_process.exitCode() != 0) {
        failWithItsWords();
    }
}

void Helper::failWithItsWords() {
    m_process.waitForFinished(1000);
    const std::string words = m_process.readAllStandardError().simplified().toStdString();
    fail("{}: {}", m_context, words.empty() ? "milliard-parquet ended without saying why" : words);
}

} // namespace milliard::parquet
