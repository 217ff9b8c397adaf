#include "widgets/dialogs/file_dialogs.h"

#include "core/formats/formats.h"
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
    return dialog;
}

} // namespace

void askForFilesToOpen(QWidget* parent, const QString& folder, std::function<void(const QStringList&)> open) {
    std::vector<FormatInfo> formats{{"Tables"}};
    for (const FormatInfo& format : readableFormats()) {
        formats[0].suffixes.insert(formats[0].suffixes.end(), format.suffixes.begin(), format.suffixes.end());
        formats.push_back(format);
    }
    formats.push_back({"All files", {""}});
    QFileDialog* dialog = dialogFor(parent, "Open Tables", formats);
    dialog->setFileMode(QFileDialog::ExistingFiles);
    dialog->setDirectory(folder);
    QObject::connect(dialog, &QFileDialog::filesSelected, parent, std::move(open));
    dialog->open();
}

void askForFileToWrite(QWidget* parent, const QString& title, const QString& stem,
                       std::function<void(const QString&)> write) {
    const std::vector<FormatInfo> formats = writableFormats();
    QFileDialog* dialog = dialogFor(parent, title, formats);
    dialog->setAcceptMode(QFileDialog::AcceptSave);
    dialog->setDefaultSuffix(qt(formats[0].suffixes[0]));
    dialog->selectFile(stem + qt(formats[0].suffixes[0]));
    QObject::connect(dialog, &QFileDialog::filterSelected, dialog, [dialog, formats](const QString& filter) {
        dialog->setDefaultSuffix(
            qt(formats[std::max<qsizetype>(dialog->nameFilters().indexOf(filter), 0)].suffixes[0]));
    });
    QObject::connect(dialog, &QFileDialog::fileSelected, parent, std::move(write));
    dialog->open();
}

} // namespace milliard
