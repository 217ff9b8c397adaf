#include "widgets/vo/search/position_box.h"

#include "core/document/first_views.h"
#include "core/document/sky_places.h"
#include "core/remote/search/target.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/look/wording.h"
#include "widgets/views/sky/sky_view.h"

#include <QHBoxLayout>

namespace milliard {

PositionBox::PositionBox(Session& session, const ViewArea& views)
    : m_session(session), m_views(views), m_tasks(session) {
    m_field->setAccessibleName("Position or name");
    m_field->setPlaceholderText("56.75 24.12, 03:47:00 +24:07 or M 45");
    m_field->setToolTip("A position in ICRS, or the name of an object, which Sesame resolves");
    setFocusProxy(m_field);
    QPushButton* centre = plainButton("View's Centre", [this] { takeCentre(); });
    QPushButton* picked = plainButton("Picked Row", [this] { m_session.attempt([this] { takePickedRow(); }); });
    auto* row = new QHBoxLayout(this);
    row->setContentsMargins({});
    row->addWidget(m_field, 1);
    row->addWidget(centre);
    row->addWidget(picked);
    const auto follow = [=, this] {
        centre->setEnabled(skyView() != nullptr);
        picked->setEnabled(m_session.pickedRow().has_value());
    };
    connect(&session, &Session::changed, this, follow);
    follow();
}

void PositionBox::takeUsual() {
    if (m_session.pickedRow() && (skyView() != nullptr || usualSkyView(m_session.table()->scope()))) {
        m_field->clear();
        takePickedRow();
    } else if (skyView() != nullptr) {
        takeCentre();
    }
}

const ViewSettings* PositionBox::skyView() const {
    const ViewId current = m_session.view() != nullptr ? m_session.view()->id : ViewId{};
    return m_session.table() != nullptr ? skyViewOf(m_session.workspace(), m_session.table()->id, current) : nullptr;
}

void PositionBox::takeCentre() {
    const auto& view = dynamic_cast<const SkyView&>(m_views.frame(skyView()->id)->view());
    m_field->setText(qt(remote::positionText(inIcrs(*skyView(), view.skyWindow().pose.centre))));
}

void PositionBox::takePickedRow() {
    const RowPlace place(m_session.workspace(), *m_session.table(), m_session.pickedRow().value());
    m_tasks.start("Reading the picked row",
                  [this, place, &engine = m_session.engine(), before = m_field->text()](const Progress& progress) {
                      return [this, before, text = qt(remote::positionText(place.read(engine, progress)))] {
                          if (m_field->text() == before) {
                              m_field->setText(text);
                          }
                      };
                  });
}

} // namespace milliard
