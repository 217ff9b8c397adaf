#include "core/script/text_file.h"

#include "core/base/error.h"
#include "core/base/limits.h"

#include <QFile>

namespace milliard::script {

std::string readTextFile(const std::filesystem::path& file) {
    QFile input(file);
    if (!input.open(QFile::ReadOnly)) {
        fail("cannot read {}: {}", file.string(), input.errorString().toStdString());
    }
    if (std::cmp_greater(input.size(), limits::scriptBytes)) {
        fail("{} is too large for a script or a workspace; the limit is {} MiB", file.string(),
             limits::scriptBytes >> 20);
    }
    return input.readAll().toStdString();
}

void writeTextFile(const std::filesystem::path& file, std::string_view text, AtomicFile::Flush flush) {
    AtomicFile atomic(file);
    QFile output(atomic.temporaryPath());
    if (!output.open(QFile::WriteOnly) || output.write(QByteArrayView(text).toByteArray()) != std::ssize(text) ||
        !output.flush()) {
        fail("cannot write {}: {}", file.string(), output.errorString().toStdString());
    }
    atomic.commit(flush);
}

} // namespace milliard::script
