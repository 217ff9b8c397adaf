#include "widgets/dialogs/view_dialogs.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "widgets/controls/small_widgets.h"
#include "widgets/dialogs/command_dialog.h"
#include "widgets/look/wording.h"

#include "core/document/healpix_map.h"
#include <QCheckBox>
#include <QComboBox>
#include <QLineEdit>
#include <QSpinBox>

namespace milliard {
namespace {

using Kind = LayerSettings::Kind;
using Part = LayerSettings::Part;

QString stemOf(const ScriptRunner& runner) {
    return qt(runner.session().table()->title).replace('/', '_');
}

/// The column that looks like the velocity along an axis, such as vx for x or pmra for ra.
std::string velocityAlong(const TableState& table, const Expression& axis) {
    for (const Definition& column : table.columns()) {
        for (const char* prefix : {"v", "v_", "pm", "pm_"}) {
            if (lowered(column.name) == prefix + lowered(axis.name())) {
                return quotedName(column.name);
            }
        }
    }
    return {};
}

/// The rows of the form come and go with the kind of layer.
class LayerFields {
public:
    LayerFields(CommandDialog& dialog, const Session& session, const LayerSettings& layer)
        : m_tables(session.workspace().tables), m_own(session.table()->id),
          m_kind(dialog.choice("Kind of layer",
                               {"contours", "arrows of the mean velocity", "ellipses of the velocity dispersion",
                                "running median", "markers", "line through the rows", "function of x", "clumps"})),
          m_function(dialog.text("Function", layer.kind == Kind::Function ? qt(layer.arguments[0].text()) : "",
                                 "such as 2 * x + 1")),
          m_source(dialog.choice("Table", {})),
          m_detail(dialog.count("Detail", 0, LayerSettings::mostDetail, layer.detail)),
          m_ink(dialog.text("Ink", layer.ink ? QColor(*layer.ink).name() : "",
                            "that of the text; or a name, or #ff7a1a")) {
        const TableState& table = *session.table();
        m_kind->setCurrentIndex(static_cast<int>(layer.kind));
        m_kind->setEnabled(session.view()->isDensity());
        for (const Direction direction : session.view()->directions()) {
            const std::string initial = layer.arguments.size() > 1
                                            ? layer.arguments.at(static_cast<std::size_t>(direction)).text()
                                            : velocityAlong(table, session.view()->axis(direction).expression);
            m_velocities << dialog.expression("Velocity along " + qt(directionName(direction)), table, initial,
                                              "along " + qt(directionName(direction)));
        }
        for (const TableState& each : m_tables) {
            m_source->addItem(qt(each.title));
            m_source->setCurrentIndex(each.id == layer.table.value_or(m_own) ? m_source->count() - 1
                                                                             : m_source->currentIndex());
        }
        dialog.addRow("Layer", {m_kind});
        dialog.addRow("Velocity", {m_velocities.begin(), m_velocities.end()});
        dialog.addRow("y =", {m_function});
        dialog.addRow("Table", {m_source});

        constexpr std::array<std::pair<const char*, const char*>, LayerSettings::partNames.size()> captions{
            {{"X", "the view's"},
             {"Y", "the view's"},
             {"Only where", "all rows, and each selection"},
             {"Colour by", "nothing"},
             {"Size by", "nothing"},
             {"X error", "none"},
             {"Y error", "none"},
             {"Upper limit if", "never"},
             {"In order of", "x"}}};
        for (const auto& [caption, hint] : captions) {
            const std::optional<Expression> initial = layer.part(static_cast<Part>(m_parts.size()));
            m_parts << dialog.expression(caption, source(), initial ? initial->text() : "", hint);
            dialog.addRow(caption, {m_parts.back()});
        }
        m_detail->setSpecialValueText("usual");
        m_detail->setToolTip("The number of contours, or of cells across the view");
        dialog.addRow("Detail", {m_detail});
        dialog.addRow("Ink", {m_ink});

        QObject::connect(m_kind, &QComboBox::currentIndexChanged, &dialog, [*this, &dialog] { showRows(dialog); });
        QObject::connect(m_source, &QComboBox::currentIndexChanged, &dialog, [*this] {
            for (QComboBox* box : m_parts) {
                CommandDialog::listColumns(*box, source(), textOf(box));
            }
        });
        showRows(dialog);
    }

    std::string words() const {
        const LayerSettings layer = blank();
        std::vector<std::string> arguments;
        for (const QComboBox* box : layer.showsVelocities() ? m_velocities : QList<QComboBox*>()) {
            arguments.push_back(textOf(box));
        }
        arguments.resize(layer.kind == Kind::Function ? 1 : arguments.size(), textOf(m_function));
        if (std::ranges::count(arguments, "") > 0) {
            fail("a {} is needed", layer.showsVelocities() ? "velocity along each axis" : "function");
        }
        std::string line =
            fmt::format("layer {}{}{}", layer.name(), arguments.empty() ? "" : " ", scriptList(arguments));
        line += layer.showsRows() && source().id != m_own ? fmt::format(" from {}", static_cast<int>(source().id)) : "";
        for (qsizetype place = 0; place < m_parts.size(); ++place) {
            line += layer.takes(static_cast<Part>(place))
                        ? scriptOption(LayerSettings::partNames.at(place), textOf(m_parts[place]))
                        : "";
        }
        const QColor ink = QColor::fromString(m_ink->text().trimmed());
        if (!ink.isValid() && !textOf(m_ink).empty()) {
            fail("the ink is a colour such as orange or #ff7a1a");
        }
        return line + (hasDetail() && m_detail->value() > 0 ? fmt::format(" detail {}", m_detail->value()) : "") +
               (ink.isValid() ? " ink " + ink.name().mid(1).toStdString() : "");
    }

private:
    LayerSettings blank() const { return {static_cast<Kind>(m_kind->currentIndex())}; }
    bool hasDetail() const {
        return !blank().showsRows() && blank().kind != Kind::Function && blank().kind != Kind::Clumps;
    }
    const TableState& source() const { return m_tables[m_source->currentIndex()]; }

    void showRows(CommandDialog& dialog) const {
        const LayerSettings layer = blank();
        dialog.showRow(m_velocities[0], layer.showsVelocities());
        dialog.showRow(m_function, layer.kind == Kind::Function);
        dialog.showRow(m_source, layer.showsRows() && m_tables.size() > 1);
        dialog.showRow(m_detail, hasDetail());
        for (qsizetype place = 0; place < m_parts.size(); ++place) {
            dialog.showRow(m_parts[place], layer.takes(static_cast<Part>(place)));
        }
        dialog.layout()->activate();
        dialog.resize(dialog.width(), dialog.minimumSizeHint().height());
    }

    std::vector<TableState> m_tables;
    TableId m_own;
    QComboBox* m_kind;
    QList<QComboBox*> m_velocities;
    QLineEdit* m_function;
    QComboBox* m_source;
    QList<QComboBox*> m_parts;
    QSpinBox* m_detail;
    QLineEdit* m_ink;
};

} // namespace

void askForLayer(ScriptRunner& runner, std::optional<int> place, QWidget* parent) {
    const Session& session = runner.session();
    auto* dialog =
        new CommandDialog(runner, place ? "Change a Layer" : "Add a Layer", place ? "Change" : "Add", parent);
    dialog->actOnView();
    const LayerSettings usual{session.view()->isVolume() ? Kind::Arrows
                              : session.view()->isSky()  ? Kind::Clumps
                                                         : Kind::Contours};
    const LayerFields fields(*dialog, session, place ? session.view()->layers.at(*place) : usual);
    dialog->open([=] { return fields.words() + (place ? fmt::format(" replaces {}", *place + 1) : ""); });
}

void askForFigure(ScriptRunner& runner, QWidget* parent) {
    auto* dialog = new CommandDialog(runner, "Export a Figure", "Export", parent);
    dialog->actOnView();
    const CommandDialog::File file = dialog->addFile(stemOf(runner) + ".pdf", {"Figures", {".pdf", ".svg", ".png"}});
    QComboBox* format = dialog->choice("Format", {"PDF", "SVG", "PNG"});
    QComboBox* extent = dialog->choice("Views", {"this view", "all of the table's views"});
    QSpinBox* width = dialog->count("Width", 200, limits::figureSide, 720);
    QSpinBox* height = dialog->count("Height", 200, limits::figureSide, 480);
    QComboBox* style = dialog->choice("Style", {"light, for print", "dark, for talks"});
    dialog->addRow("Format", {format});
    dialog->addRow("Of", {extent});
    dialog->addRow("Size", {width, faintLabel("×"), height, faintLabel("pixels; a page has 96 to the inch")});
    dialog->addRow("Style", {style});

    const auto suggestSize = [=] {
        const int step = (format->currentText() == "PNG" ? 600 : 240) * (extent->currentIndex() + 2) / 2;
        width->setValue(3 * step);
        height->setValue(2 * step);
    };
    QObject::connect(format, &QComboBox::activated, dialog, [=] {
        file.name->setText(file.name->text().remove(QRegularExpression(R"(\.\w*$)")) + "." +
                           format->currentText().toLower());
    });
    QObject::connect(file.name, &QLineEdit::textChanged, dialog,
                     [=](const QString& name) { format->setCurrentText(name.section('.', -1).toUpper()); });
    for (const QComboBox* box : {format, extent}) {
        QObject::connect(box, &QComboBox::currentIndexChanged, dialog, suggestSize);
    }
    dialog->open([=] {
        return fmt::format("figure {}{} size {}x{}{}{}", file.word(), scriptFlag(extent->currentIndex() == 1, "layout"),
                           width->value(), height->value(), scriptFlag(style->currentIndex() == 1, "dark"),
                           file.ending());
    });
}

void askForBins(ScriptRunner& runner, QSize size, QWidget* parent) {
    auto* dialog = new CommandDialog(runner, "Export the Bins as a Table", "Export", parent);
    dialog->actOnView();
    const CommandDialog::File file =
        dialog->addFile(stemOf(runner) + "_bins.csv", {"Tables", {".csv", ".fits", ".h5", ".ecsv", ".vot"}});
    dialog->open([=] {
        return fmt::format("grid {} size {}x{}{}", file.word(), std::max(size.width(), 200),
                           std::max(size.height(), 200), file.ending());
    });
}

void askForHealpixMap(ScriptRunner& runner, QWidget* parent) {
    auto* dialog = new CommandDialog(runner, "Export a HEALPix Map", "Export", parent);
    dialog->actOnView();
    const CommandDialog::File file = dialog->addFile(stemOf(runner) + "_map.fits", {"FITS", {".fits"}});
    QComboBox* order = dialog->choice("Order", {});
    while (order->count() <= limits::mapOrder) {
        order->addItem(QString("%1: NSIDE %2, cells of %3′")
                           .arg(order->count())
                           .arg(1 << order->count())
                           .arg(std::ldexp(3518.0, -order->count()), 0, 'g', 4));
    }
    order->setCurrentIndex(usualMapOrder(*runner.session().view(), runner.session().table()->scope()));
    QComboBox* rows = dialog->rows("Rows", *runner.session().table());
    dialog->addRow("Order", {order});
    dialog->addRow("Rows", {rows});
    dialog->open([=] {
        return fmt::format("healpix {} order {}{}{}", file.word(), order->currentIndex(), rowsOption("of", rows),
                           file.ending());
    });
}

void askForHealpixColumn(ScriptRunner& runner, QWidget* parent) {
    const TableState& table = *runner.session().table();
    const std::vector<ColumnInfo>& columns = table.info().columns;
    const auto likely = std::ranges::find_if(columns, [](const ColumnInfo& column) {
        return isInteger(column.type) && qt(column.name).contains(QRegularExpression("(?i)pix|hpx|hp\\d"));
    });
    auto* dialog = new CommandDialog(runner, "Sky View of HEALPix Cells", "Show", parent);
    QComboBox* cells = dialog->expression("Cells", table, likely != columns.end() ? quotedName(likely->name) : "");
    QSpinBox* order = dialog->count("Order", 0, 29, 8);
    QComboBox* scheme = dialog->choice("Numbering", {"nested", "ring"});
    QComboBox* frame = dialog->choice("Frame", {"equatorial", "galactic", "ecliptic"});
    dialog->addRow("Cells", {cells});
    dialog->addRow("Order", {order, faintLabel("NSIDE is 2 to this power")});
    dialog->addRow("Numbering", {scheme});
    dialog->addRow("Frame", {frame});
    dialog->open([=] {
        return fmt::format("sky cells {} order {}{} given {}", scriptWord(textOf(cells)), order->value(),
                           scriptFlag(scheme->currentIndex() == 1, "ring"), textOf(frame));
    });
}

} // namespace milliard
