#include "widgets/dialogs/preferences_dialog.h"

#include "core/table/cache_folder.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"

#include <QDialogButtonBox>
#include <QDoubleSpinBox>
#include <QFormLayout>
#include <QPointer>
#include <QPushButton>

namespace milliard {
namespace {

QDoubleSpinBox* gigabyteBox(const QString& name, std::uint64_t bytes, double least, double step,
                            const std::function<void(std::uint64_t)>& set) {
    auto* box = new QDoubleSpinBox;
    box->setAccessibleName(name);
    box->setRange(least, Preferences::mostGigabytes);
    box->setSingleStep(step);
    box->setSuffix(" GB");
    box->setValue(static_cast<double>(bytes) / 1e9);
    // Otherwise typing 100 would first empty the cache down to 1.
    box->setKeyboardTracking(false);
    QObject::connect(box, &QDoubleSpinBox::valueChanged, box,
                     [set](double gigabytes) { set(static_cast<std::uint64_t>(1e9 * gigabytes)); });
    return box;
}

} // namespace

PreferencesDialog::PreferencesDialog(Engine& engine, Preferences& preferences, Tasks& tasks, QWidget* parent)
    : QDialog(parent), m_size(plainLabel()), m_clear(new QPushButton("C&lear")), m_tasks(tasks) {
    setWindowTitle("Preferences");
    setAttribute(Qt::WA_DeleteOnClose);
    QDoubleSpinBox* memory = gigabyteBox("Memory budget", preferences.memoryBudget(), Preferences::leastMemoryGigabytes,
                                         0.25, [&engine, &preferences](std::uint64_t bytes) {
                                             preferences.setMemoryBudget(bytes);
                                             engine.setMemoryBudget(bytes);
                                         });
    QDoubleSpinBox* disk =
        gigabyteBox("Disk budget", diskBudget(), 0, 5, [this, &engine, &preferences](std::uint64_t bytes) {
            // Stored at once, so that the last of several quick steps is the one that holds.
            try {
                setDiskBudget(bytes);
            } catch (const Error& error) {
                m_size->setText(sentence(error.what()));
                return;
            }
            changeCache("Fitting the cache", [&engine, memoryBytes = preferences.memoryBudget()] {
                makeRoomInCache(0);
                // So that planes which did not fit get another try.
                engine.setMemoryBudget(memoryBytes);
            });
        });
    const bool isOverridden = qEnvironmentVariableIsSet("MILLIARD_CACHE_GB");
    disk->setDisabled(isOverridden);
    m_size->setAccessibleName("Cache size");
    m_clear->setAccessibleName("Clear the cache");
    m_clear->setAutoDefault(false);
    connect(m_clear, &QPushButton::clicked, this, [this, &engine] {
        changeCache("Clearing the cache", [&engine] {
            engine.dropCaches();
            clearCache();
        });
    });

    auto* usage = new QHBoxLayout;
    usage->addWidget(m_size, 1);
    usage->addWidget(m_clear);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Close);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    auto* form = new QFormLayout(this);
    form->setSizeConstraint(QLayout::SetFixedSize);
    form->addRow("&Memory", memory);
    form->addRow({}, faintLabel("For tiles, samples and selections, and for building indexes."));
    form->addRow("&Disk", disk);
    form->addRow({}, faintLabel(isOverridden ? "MILLIARD_CACHE_GB has set it."
                                             : "For indexes and imported text. An index takes 7 to 8 bytes a row."));
    form->addRow("Cache", usage);
    form->addRow({}, faintLabel("All that it holds is made again when it is needed."));
    form->addRow(buttons);
    changeCache("Measuring the cache", [] {});
}

void PreferencesDialog::changeCache(const QString& label, std::function<void()> work) {
    m_tasks.start(label, [size = QPointer(m_size), work = std::move(work)](const Progress&) {
        work();
        return [size, bytes = cacheSize(), folder = cacheDirectory()] {
            if (size) {
                size->setText(bytes == 0 ? "empty" : bytesText(bytes));
                size->setToolTip(plainToolTip(qt(folder.string())));
            }
        };
    });
}

} // namespace milliard
