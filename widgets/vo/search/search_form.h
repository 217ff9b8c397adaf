#pragma once

#include "core/remote/search/sky_search.h"
#include "widgets/scripting/script_runner.h"
#include "widgets/vo/search/position_box.h"

#include <QComboBox>
#include <QFormLayout>

namespace milliard {

/// The fields of a search around a position, and the line of a script that they make.
class SearchForm : public QWidget {
    Q_OBJECT

public:
    SearchForm(ScriptRunner& runner, const ViewArea& views, std::vector<remote::Protocol> protocols);

    PositionBox& position() const { return *m_position; }
    void useService(const remote::Service& service);

    // These throw Error.
    std::string line() const;
    remote::SkySearch search() const;

signals:
    void changed();

private:
    struct Range {
        QLineEdit* from = nullptr;
        QLineEdit* to = nullptr;

        /// Empty if it sets no limit.
        std::string words(std::string_view keyword) const;
    };

    QLineEdit* makeField(const QString& name, const QString& hint);
    void addRow(const QString& label, const QList<QWidget*>& fields);
    Range addRange(const QString& name, const QString& fromHint, const QString& toHint);
    void followService();
    remote::Protocol protocol() const;
    /// Those after `search`, but for the position.
    std::string words() const;

    std::vector<remote::Protocol> m_protocols;
    std::vector<remote::Service> m_offered;
    QFormLayout* m_form = new QFormLayout(this);
    QComboBox* m_archive = new QComboBox;
    QComboBox* m_protocol = new QComboBox;
    QComboBox* m_unit = new QComboBox;
    PositionBox* m_position;
    QLineEdit* m_address;
    QLineEdit* m_radius;
    QLineEdit* m_rows;
    Range m_band;
    Range m_period;
};

} // namespace milliard
