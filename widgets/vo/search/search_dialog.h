#pragma once

#include "core/remote/search/datasets.h"
#include "widgets/vo/search/errand_line.h"
#include "widgets/vo/search/search_form.h"
#include "widgets/workbench/text_list.h"

#include <QCheckBox>
#include <QDialog>
#include <QDialogButtonBox>

namespace milliard {

/// A cone search makes a table at once. Images and spectra are first listed, to be opened one by one. It is not modal,
/// so that a position can be looked for in the window, and it keeps its fields while it is closed.
class SearchDialog : public QDialog {
public:
    enum class Kind : std::uint8_t { Cone, Images, Spectra };

    SearchDialog(ScriptRunner& runner, const ViewArea& views, Kind kind, QWidget* parent);

    SearchForm& form() const { return *m_form; }
    /// At the usual position, unless it is open already.
    void present();

private:
    /// What a search has found.
    struct Listing {
        std::string line;
        /// The words that cut an image to the searched circle.
        std::string cut;
        std::vector<remote::Dataset> datasets;
        std::string truncation;
    };

    void addList(QDialogButtonBox& buttons);
    void search();
    void showListing(Listing listing);
    void sayCount();
    void openChosen();
    void followState();

    ScriptRunner& m_runner;
    Kind m_kind;
    Listing m_listing;
    SearchForm* m_form;
    QLabel* m_line;
    ErrandLine* m_errand;
    QPushButton* m_search = new QPushButton("&Search");
    // A cone search has none of these, and only one for images has the last.
    TextList* m_list = nullptr;
    QPushButton* m_open = nullptr;
    QPushButton* m_asTable = nullptr;
    QCheckBox* m_cuts = nullptr;
};

} // namespace milliard
