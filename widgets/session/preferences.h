#pragma once

#include "widgets/look/theme.h"

#include <QDir>
#include <QSettings>

namespace milliard {

/// What the program remembers from one run to the next.
class Preferences : public QObject {
    Q_OBJECT

public:
    /// With a null `store`, it starts afresh and nothing is kept.
    explicit Preferences(QSettings* store) : m_store(store) {}

    /// The latest first.
    QStringList recentSources() const { return value("recent").toStringList(); }
    void noteOpened(const QString& source);
    QStringList recentQueries() const { return value("queries").toStringList(); }
    void noteQuery(const QString& query);
    /// Each is a service's address and, after a line's end, the query.
    QStringList recentArchiveQueries() const { return value("archive-queries").toStringList(); }
    void noteArchiveQuery(const QString& service, const QString& query) {
        prepend("archive-queries", service + '\n' + query, 50);
    }

    /// Each is NAME=URL[,MIRROR…].
    QStringList nodes() const { return value("nodes").toStringList(); }
    void setNodes(const QStringList& nodes) { setValue("nodes", nodes); }

    Theme theme() const { return static_cast<Theme>(themeNames.indexOf(value("theme").toString()) + 1); }
    void setTheme(Theme theme);

    /// In bytes.
    std::size_t memoryBudget() const;
    void setMemoryBudget(std::size_t bytes) { setValue("memory-gb", static_cast<double>(bytes) / 1e9); }
    static constexpr double leastMemoryGigabytes = 0.25;
    static constexpr double mostGigabytes = 1e5;

    QByteArray geometry() const { return value("geometry").toByteArray(); }
    void setGeometry(const QByteArray& geometry) { setValue("geometry", geometry); }

    /// Where workspaces are saved unasked; empty if nothing is kept.
    QString recoveryFolder() const {
        return m_store != nullptr ? QFileInfo(m_store->fileName()).dir().filePath("recovery") : QString();
    }

signals:
    void changed();

private:
    static inline const QStringList themeNames{"light", "dark"};

    QVariant value(const QString& key) const { return m_store != nullptr ? m_store->value(key) : m_values.value(key); }
    void prepend(const QString& key, const QString& item, qsizetype most);
    void setValue(const QString& key, const QVariant& value);

    QSettings* m_store;
    QVariantMap m_values;
};

} // namespace milliard
