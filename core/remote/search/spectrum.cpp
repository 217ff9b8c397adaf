#include "core/remote/search/spectrum.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/document/first_views.h"
#include "core/document/number_table.h"
#include "core/formats/fits/line_image.h"
#include "core/remote/downloads.h"
#include "core/remote/search/column_clues.h"
#include "core/remote/search/retrieval.h"

namespace milliard::remote {
namespace {

struct PlottedColumns {
    const ColumnInfo* x = nullptr;
    const ColumnInfo* y = nullptr;
    bool isTimeSeries = false;

    bool areFound() const { return x != nullptr && y != nullptr; }
};

bool holdsNumbers(const ColumnInfo& column) {
    return column.element(0).isNumeric();
}

bool isUncertainty(const ColumnInfo& column) {
    return lowered(column.ucd).find("stat.error") != std::string::npos;
}

/// `varies` tells a light curve in one band from a spectrum at one time.
PlottedColumns findPlotted(const TableInfo& table, const std::function<bool(const ColumnInfo&)>& varies) {
    static const ColumnClues spectral{{"em.wl*", "em.freq*", "em.energy*", "em.wavenumber*"},
                                      {"wave", "wavelength", "lambda", "wl", "spectral", "spectralaxis", "loglam",
                                       "frequency", "freq", "energy", "wavenumber", "wave*"}};
    static const ColumnClues time{{"time.epoch*", "time"}, {"time", "mjd", "bjd", "hjd", "jd", "obs_time", "epoch"}};
    static const ColumnClues flux{{"phot.flux*", "phot.fluence*", "phot.count*", "phot.mag*", "phys.luminosity*"},
                                  {"flux", "fluxaxis", "pdcsap_flux", "sap_flux", "flux_reduced", "spec", "spectrum",
                                   "mag", "magnitude", "rate", "counts", "flux*"}};
    const auto isAxis = [&](const ColumnInfo& column) {
        return (holdsNumbers(column) || column.type == DataType::Time) && !isUncertainty(column) &&
               (column.isArray() || varies(column));
    };
    PlottedColumns plotted{spectral.findIn(table, isAxis)};
    if (plotted.x == nullptr) {
        plotted = {.x = time.findIn(table, isAxis), .isTimeSeries = true};
    }
    if (plotted.x != nullptr) {
        plotted.y = flux.findIn(table, [&](const ColumnInfo& column) {
            return holdsNumbers(column) && !isUncertainty(column) && column.valuesPerRow() == plotted.x->valuesPerRow();
        });
    }
    return plotted;
}

/// Each row's arrays in turn. Those of another length than `axis` are left out, and so is the padding of short ones.
NumberTable unrolled(Engine& engine, const TableRef& table, const ColumnInfo& axis, const Progress& progress) {
    const std::size_t length = axis.valuesPerRow();
    if (table->info().rows > limits::lineRows / std::max<std::int64_t>(length, 1)) {
        fail("it has more than {} points, which is the limit", withCommas(limits::lineRows));
    }
    std::vector<ColumnInfo> columns{axis};
    std::ranges::copy_if(table->info().columns, std::back_inserter(columns), [&](const ColumnInfo& column) {
        return &column != &axis && column.isArray() && holdsNumbers(column) && column.valuesPerRow() == length;
    });
    RowsRequest request;
    for (const ColumnInfo& column : columns) {
        request.expressions.push_back(Expression::named(column.name));
    }
    std::vector<std::vector<double>> values(columns.size());
    engine.await({table, {}, request}, progress, [&](const Batch& batch) {
        for (std::size_t point = 0; point < batch.rows * length; ++point) {
            for (std::size_t place = 0; place < columns.size() && !batch.columns[0].isNull(point); ++place) {
                values[place].push_back(toDouble(valueAt(batch.columns[place], point)));
            }
        }
    });
    NumberTable points(table->info().name);
    for (std::size_t place = 0; const ColumnInfo& column : columns) {
        points.add({.name = column.name, .unit = column.unit, .ucd = column.ucd, .description = column.description},
                   values[place++]);
    }
    return points;
}

class SpectrumReader {
public:
    SpectrumReader(Engine& engine, const Executor& executor, const Progress& progress)
        : m_engine(engine), m_executor(executor), m_progress(progress) {}

    /// It may replace the file by one of points.
    void read(const std::filesystem::path& file) {
        if (const std::optional<LineImage> image = readLineImage(file, m_progress)) {
            NumberTable points("spectrum");
            points.add(image->axis, image->places);
            points.add(image->quantity, image->values);
            reopen(points, file);
            m_x = m_points.table->info().columns[0].name;
            m_y = m_points.table->info().columns[1].name;
            m_points.warnings = image->warnings;
            return;
        }
        const std::vector<Engine::Opened> tables = m_engine.open(file.native(), m_progress);
        const PlottedColumns plotted = choose(tables);
        m_x = plotted.x->name;
        m_y = plotted.y->name;
        m_isTimeSeries = plotted.isTimeSeries;
        if (plotted.x->isArray()) {
            reopen(unrolled(m_engine, m_points.table, *plotted.x, m_progress), file);
        }
    }

    const Engine::Opened& points() const { return m_points; }

    ViewSettings view() const {
        const TableInfo& table = m_points.table->info();
        Expression x = Expression::named(m_x);
        const bool isLogarithm = equalIgnoringCase(m_x, "loglam");
        ViewSettings view =
            densityView(Scope(table), isLogarithm ? Expression::call("pow", {Expression::literal(10.0), x}) : x,
                        Expression::named(m_y));
        view.x.label = isLogarithm ? "wavelength" : "";
        view.density.showsBins = false;
        view.layers.push_back({.kind = LayerSettings::Kind::Line});
        // The line runs through the gaps between observations too.
        if (m_isTimeSeries && table.rows <= limits::markerRows) {
            view.layers.push_back({.kind = LayerSettings::Kind::Markers});
        }
        return view;
    }

private:
    PlottedColumns choose(const std::vector<Engine::Opened>& tables) {
        for (const Engine::Opened& opened : tables) {
            const auto varies = [&](const ColumnInfo& column) {
                const Query query{opened.table, {}, ProfileRequest{Expression::named(column.name)}};
                return m_engine.await(query, m_progress).as<Profile>()->varies();
            };
            if (const PlottedColumns plotted = findPlotted(opened.table->info(), varies); plotted.areFound()) {
                m_points = opened;
                return plotted;
            }
        }
        m_points = tables.front();
        PlottedColumns guessed;
        for (const ColumnInfo& column : m_points.table->info().columns) {
            if (column.isReadable() && holdsNumbers(column) && !guessed.areFound() &&
                (guessed.x == nullptr || column.valuesPerRow() == guessed.x->valuesPerRow())) {
                (guessed.x == nullptr ? guessed.x : guessed.y) = &column;
            }
        }
        if (!guessed.areFound()) {
            fail("its table has no two columns of numbers to plot");
        }
        m_points.warnings.push_back(
            fmt::format("the file does not say which of its columns to plot; these are {} and {}", guessed.x->name,
                        guessed.y->name));
        return guessed;
    }

    void reopen(const NumberTable& points, const std::filesystem::path& file) {
        points.write(file, m_executor, m_progress);
        m_points.table = m_engine.openFirst(file.native(), m_progress).table;
    }

    Engine& m_engine;
    const Executor& m_executor;
    const Progress& m_progress;
    Engine::Opened m_points;
    std::string m_x;
    std::string m_y;
    bool m_isTimeSeries = false;
};

} // namespace

Spectrum fetchSpectrum(Engine& engine, const Executor& executor, const std::string& url, const std::string& title,
                       const Progress& progress) {
    const RetrievedFile file(engine, url, title + ".fits", {}, progress.part(0, 0.9));
    const Progress reading = progress.part(0.9, 0.9);
    SpectrumReader reader(engine, executor, reading);
    file.explaining([&] { reader.read(file.path()); });
    Spectrum spectrum{keep(engine, executor, {reader.points().table}, title, {{"spectrum", net::shortUrl(url)}},
                           progress.part(0.9, 1)),
                      reader.view()};
    std::ranges::copy(reader.points().warnings, std::back_inserter(spectrum.points.warnings));
    return spectrum;
}

} // namespace milliard::remote
