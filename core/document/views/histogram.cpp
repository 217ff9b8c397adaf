#include "core/document/first_views.h"
#include "core/document/views/view_reader.h"

namespace milliard {
namespace {

ViewSettings suggestHistogram(const ViewKind::Start& start) {
    return histogramView(start.scope, start.columns[0]);
}

bool takeBars(ViewReader& reader) {
    Words& words = reader.words();
    HistogramSettings& histogram = reader.view().histogram;
    if (words.take("width")) {
        histogram.widthSteps = static_cast<int>(words.whole("a number of steps", -6, 6));
    } else if (words.take("log-counts")) {
        histogram.hasLogCounts = true;
    } else if (words.take("cumulative")) {
        histogram.isCumulative = true;
    } else if (words.take("normalised")) {
        histogram.isNormalised = true;
    } else if (words.take("weight")) {
        histogram.weight = reader.expression();
    } else if (words.take("height-label")) {
        reader.view().y.label = words.next("a label");
    } else {
        return false;
    }
    return true;
}

void readHistogram(ViewReader& reader) {
    reader.readAxes();
    reader.readOptions([&] { return takeBars(reader); });
}

std::string writeHistogram(const ViewSettings& view) {
    const HistogramSettings& histogram = view.histogram;
    return fmt::format(" width {}", histogram.widthSteps) + scriptFlag(histogram.hasLogCounts, "log-counts") +
           scriptFlag(histogram.isCumulative, "cumulative") + scriptFlag(histogram.isNormalised, "normalised") +
           scriptOption("weight", histogram.weight) + scriptOption("height-label", view.y.label);
}

} // namespace

constexpr ViewKind kinds::histogram{
    .name = "histogram",
    .title = "Histogram",
    .captions = {"x"},
    .firstTextAxis = 0,
    .suggest = suggestHistogram,
    .read = readHistogram,
    .write = writeHistogram,
};

} // namespace milliard
