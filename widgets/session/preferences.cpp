#include "widgets/session/preferences.h"

#include "core/engine/engine.h"

namespace milliard {

std::size_t Preferences::memoryBudget() const {
    const double gigabytes = value("memory-gb").toDouble();
    return gigabytes > 0 ? static_cast<std::size_t>(1e9 * std::clamp(gigabytes, leastMemoryGigabytes, mostGigabytes))
                         : Engine::defaultMemoryBudget;
}

void Preferences::noteOpened(const QString& source) {
    prepend("recent", source, 8);
}

void Preferences::noteQuery(const QString& query) {
    prepend("queries", query, 50);
}

void Preferences::prepend(const QString& key, const QString& item, qsizetype most) {
    QStringList items = value(key).toStringList();
    items.removeAll(item);
    items.prepend(item);
    setValue(key, items.mid(0, most));
}

void Preferences::setTheme(Theme theme) {
    applyTheme(theme);
    setValue("theme", themeNames.value(static_cast<int>(theme) - 1, "system"));
}

void Preferences::setValue(const QString& key, const QVariant& value) {
    m_values[key] = value;
    if (m_store != nullptr) {
        m_store->setValue(key, value);
    }
    emit changed();
}

} // namespace milliard
