#include "widgets/dialogs/file_dialogs.h"

#include "core/script/workspace_file.h"
#include "widgets/look/wording.h"

#include <QFileDialog>

namespace milliard {
namespace {

QString filterFor(const FormatInfo& format) {
    QStringList patterns;
    for (const std::string& suffix : format.suffixes) {
        patterns << "*" + qt(suffix);
    }
    return qt(format.name) + " (" + patterns.join(' ') + ")";
}

QFileDialog* dialogFor(QWidget* parent, const QString& title, const std::vector<FormatInfo>& formats) {
    auto* dialog = new QFileDialog(parent, title);
    dialog->setAttribute(Qt::WA_DeleteOnClose);
    QStringList filters;
    std::ranges::transform(formats, std::back_inserter(filters), filterFor);
    dialog->setNameFilters(filters);
    dialog->setOption(QFileDialog::HideNameFilterDetails, formats.size() > 1);
    return dialog;
}

} // namespace

void askForFilesToOpen(QWidget* parent, const QString& folder, std::function<void(const QStringList&)> open) {
    std::vector<FormatInfo> formats{{"Tables"}};
    for (const FormatInfo& format : readableFormats()) {
        formats[0].suffixes.insert(formats[0].suffixes.end(), format.suffixes.begin(), format.suffixes.end());
        formats.push_back(format);
    }
    formats[0].suffixes.insert(formats[0].suffixes.end(), {".gz", std::string(script::workspaceSuffix)});
    formats.push_back({"All files", {""}});
    QFileDialog* dialog = dialogFor(parent, "Choose Tables", formats);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    dialog->setDirectory(folder);
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, std::move(open));
    dialog->open();
}

void askForFolderToOpen(QWidget* parent, const QString& folder, std::function<void(const QString&)> open) {
    QFileDialog* dialog = dialogFor(parent, "Open a Folder as One Table", {});
    dialog->setFileMode(QFileDialog::Directory);
    dialog->setDirectory(folder);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, std::move(open));
    dialog->open();
}

void askForFile(QWidget* parent, const QString& title, QFileDialog::AcceptMode mode, const QString& suggested,
                const FormatInfo& format, std::function<void(const QString&)> use) {
    QFileDialog* dialog = dialogFor(parent, title, {format, {"All files", {""}}});
    dialog->setAcceptMode(mode);
    dialog->setFileMode(mode == QFileDialog::AcceptOpen ? QFileDialog::ExistingFile : QFileDialog::AnyFile);
    dialog->setDefaultSuffix(mode == QFileDialog::AcceptOpen ? QString() : qt(format.suffixes[0]));
    dialog->selectFile(suggested);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, std::move(use));
    dialog->open();
}

void askForFileToWrite(QWidget* parent, const QString& suggested, const FormatInfo& format,
                       std::function<void(const QString&)> choose) {
    QFileDialog* dialog = dialogFor(parent, "File to Write", {format});
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setOption(QFileDialog::DontConfirmOverwrite);
    dialog->setLabelText(QFileDialog::Accept, "Choose");
    dialog->setDefaultSuffix(qt(format.suffixes[0]));
    dialog->selectFile(suggested);
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, std::move(choose));
    dialog->open();
}

} // namespace milliard
