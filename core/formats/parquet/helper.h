#pragma once

#include "core/scan/progress.h"

#include <QProcess>

namespace milliard::parquet {

/// Says what to install; empty if milliard-parquet is there.
std::string whyNoHelper();

/// A run of milliard-parquet, which ends with this object. Its failures are Errors that start with `context`.
class Helper {
public:
    Helper(const QString& command, const std::string& file, std::string context, Progress progress);
    ~Helper();

    void receive(void* bytes, std::size_t count);
    void send(const void* bytes, std::size_t count);
    /// Waits for it to end well.
    void finish();

private:
    [[noreturn]] void failWithItsWords();

    QProcess m_process;
    std::string m_context;
    Progress m_progress;
};

} // namespace milliard::parquet
