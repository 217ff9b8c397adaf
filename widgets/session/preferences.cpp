#include "widgets/session/preferences.h"

namespace milliard {

void Preferences::noteOpened(const QString& source) {
    constexpr qsizetype mostRecent = 8;
    QStringList sources = recentSources();
    sources.removeAll(source);
    sources.prepend(source);
    setValue("recent", sources.mid(0, mostRecent));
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
