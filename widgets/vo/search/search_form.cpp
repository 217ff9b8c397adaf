#include "widgets/vo/search/search_form.h"

#include "core/base/text.h"
#include "core/script/search_words.h"
#include "widgets/controls/form_fields.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/dialogs/command_dialog.h"
#include "widgets/look/wording.h"
#include "widgets/vo/search/registry_dialog.h"

namespace milliard {

SearchForm::SearchForm(ScriptRunner& runner, const ViewArea& views, std::vector<remote::Protocol> protocols)
    : m_protocols(std::move(protocols)), m_position(new PositionBox(runner.session(), views)),
      m_address(makeField("Address of the service", "https://…, or a short name of the registry")),
      m_radius(makeField("Radius", {})),
      m_rows(makeField("Most rows", countText(remote::usualMostRows(m_protocols[0])))) {
    m_form->setContentsMargins({});
    m_archive->setAccessibleName("Service");
    m_archive->setPlaceholderText("another");
    m_archive->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_protocol->setAccessibleName("Protocol");
    for (const remote::Protocol protocol : m_protocols) {
        m_protocol->addItem(qt(remote::protocolTitle(protocol)));
    }
    m_unit->setAccessibleName("Unit of the radius");
    m_unit->addItems({"arcsec", "arcmin", "deg"});
    const bool isForSpectra = protocol() == remote::Protocol::Ssa;
    m_radius->setText(isForSpectra ? "10" : "5");
    m_unit->setCurrentText(isForSpectra ? "arcsec" : "arcmin");

    const auto askRegistry = [this, &runner] {
        auto* registry = new RegistryDialog(runner, m_protocols, this);
        connect(registry, &RegistryDialog::chosen, this, &SearchForm::useService);
        registry->open();
    };
    addRow("Service", {m_archive, plainButton("Registry…", askRegistry)});
    addRow("Address", {m_address, m_protocol});
    if (m_protocols.size() == 1) {
        m_protocol->hide();
    }
    addRow("Position", {m_position});
    addRow("Radius", {m_radius, m_unit, plainLabel("   Most rows"), m_rows});
    if (std::ranges::any_of(m_protocols, remote::takesLimits)) {
        m_band = addRange("Band", "400nm, 1.4GHz or 2keV", "any");
        m_period = addRange("Time", "2019-05-31, or an MJD", "any");
    }
    setFocusProxy(m_position);

    connect(m_archive, &QComboBox::activated, this,
            [this](int index) { useService(m_offered.at(static_cast<std::size_t>(index))); });
    connect(m_address, &QLineEdit::textChanged, this, &SearchForm::followService);
    connect(m_protocol, &QComboBox::currentIndexChanged, this, &SearchForm::followService);
    connect(m_unit, &QComboBox::currentIndexChanged, this, &SearchForm::changed);
    connect(m_position->field(), &QLineEdit::textChanged, this, &SearchForm::changed);
    const std::vector<remote::Service> known = remote::knownServices(m_protocols);
    std::ranges::for_each(known, std::bind_front(&SearchForm::useService, this));
    useService(known.front());
}

QLineEdit* SearchForm::makeField(const QString& name, const QString& hint) {
    QLineEdit* field = textField(name, {}, hint);
    connect(field, &QLineEdit::textChanged, this, &SearchForm::changed);
    return field;
}

void SearchForm::addRow(const QString& label, const QList<QWidget*>& fields) {
    auto* row = new QHBoxLayout;
    for (QWidget* field : fields) {
        row->addWidget(field, field == fields.front() || qobject_cast<QLineEdit*>(field) != nullptr ? 1 : 0);
    }
    m_form->addRow(plainLabel(label), row);
}

SearchForm::Range SearchForm::addRange(const QString& name, const QString& fromHint, const QString& toHint) {
    const Range range{makeField(name + " from", fromHint), makeField(name + " to", toHint)};
    addRow(name, {range.from, plainLabel("to"), range.to});
    return range;
}

void SearchForm::useService(const remote::Service& service) {
    if (std::ranges::none_of(m_offered, [&](const remote::Service& offered) {
            return offered.url == service.url && offered.protocol == service.protocol;
        })) {
        m_archive->addItem(qt(service.title).simplified());
        m_offered.push_back(service);
    }
    m_protocol->setCurrentText(qt(remote::protocolTitle(service.protocol)));
    m_address->setText(qt(service.url));
    m_address->setCursorPosition(0);
    followService();
}

void SearchForm::followService() {
    const auto offered = std::ranges::find_if(m_offered, [this](const remote::Service& service) {
        return service.url == textOf(m_address) && service.protocol == protocol();
    });
    m_archive->setCurrentIndex(offered != m_offered.end() ? static_cast<int>(offered - m_offered.begin()) : -1);
    for (QLineEdit* limit : {m_band.from, m_band.to, m_period.from, m_period.to}) {
        if (limit != nullptr) {
            limit->setEnabled(remote::takesLimits(protocol()));
        }
    }
    emit changed();
}

remote::Protocol SearchForm::protocol() const {
    return m_protocols.at(static_cast<std::size_t>(m_protocol->currentIndex()));
}

std::string SearchForm::Range::words(std::string_view keyword) const {
    const auto end = [](const QLineEdit* field) { return textOf(field).empty() ? "any" : scriptWord(textOf(field)); };
    return from == nullptr || !from->isEnabled() || (textOf(from).empty() && textOf(to).empty())
               ? ""
               : fmt::format(" {} {} {}", keyword, end(from), end(to));
}

std::string SearchForm::words() const {
    const std::string radius = textOf(m_radius) + (numberIn<double>(textOf(m_radius)) ? textOf(m_unit) : "");
    return fmt::format("{} {}{}{}{}{}", remote::protocolNames.at(static_cast<std::size_t>(protocol())),
                       scriptWord(textOf(m_address)), scriptOption("radius", radius), m_band.words("band"),
                       m_period.words("time"),
                       scriptOption("rows", m_rows->text().remove(',').trimmed().toStdString()));
}

remote::SkySearch SearchForm::search() const {
    Words given(words());
    remote::SkySearch search = script::readSkySearch(given, {}).search;
    search.target.text = textOf(m_position->field());
    search.check();
    search.target.check();
    return search;
}

std::string SearchForm::line() const {
    return "search " + words() + scriptOption("at", search().target.text);
}

} // namespace milliard
