#pragma once

#include "core/remote/search/registry.h"
#include "widgets/vo/search/errand_line.h"
#include "widgets/workbench/text_list.h"

#include <QComboBox>
#include <QDialog>
#include <QLineEdit>
#include <QPlainTextEdit>

namespace milliard {

/// Lists the built-in services, or those of the registry that some keywords find. It deletes itself once closed.
class RegistryDialog : public QDialog {
    Q_OBJECT

public:
    /// With some `protocols` it offers only those, and so picks a service for another dialog.
    RegistryDialog(ScriptRunner& runner, std::vector<remote::Protocol> protocols, QWidget* parent);

signals:
    /// Just after it has closed.
    void chosen(const milliard::remote::Service& service);

private:
    void search();
    void list(const remote::FoundServices& found, const QString& whence);
    void followChoice();
    void use();
    /// Null if there is none.
    const remote::Service* choice() const;

    ScriptRunner& m_runner;
    /// For each item of the box of types.
    std::vector<std::vector<remote::Protocol>> m_types;
    std::vector<remote::Service> m_services;
    QLineEdit* m_keywords = new QLineEdit;
    QComboBox* m_type = new QComboBox;
    QLineEdit* m_registry = new QLineEdit;
    TextList* m_list = new TextList("Services");
    QPlainTextEdit* m_details = new QPlainTextEdit;
    QPushButton* m_use;
    ErrandLine* m_errand;
};

} // namespace milliard
