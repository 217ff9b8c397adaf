// What draws: the plot subcommand, and the window.

#include "app/cli/json.h"
#include "app/cli/subcommands.h"
#include "app/gui/application.h"
#include "core/base/text.h"
#include "core/document/first_views.h"
#include "core/script/workspace_file.h"
#include "widgets/scripting/figure_views.h"
#include "widgets/views/view.h"

namespace milliard::cli {
namespace {

void checkReplacing(const std::filesystem::path& file, bool mayReplace) {
    if (!mayReplace && std::filesystem::exists(file)) {
        fail("{} exists; --force replaces it", file.string());
    }
}

ViewSettings viewFor(Context& context, const PlotOptions& options) {
    const Scope scope = context.scope();
    if (options.sky.empty()) {
        const Expression x = context.read(options.x);
        return options.y.empty() ? histogramView(scope, x) : densityView(scope, x, context.read(options.y));
    }
    ViewSettings view = skyView(scope, context.read(options.x), context.read(options.y));
    view.sky.projection =
        static_cast<SkyProjection>(std::ranges::find(skyProjectionNames, options.sky) - skyProjectionNames.begin());
    return view;
}

void fillDocument(Context& context, const PlotOptions& options, Session& session) {
    Document& document = session.document();
    document.run(commands::openTable({context.table()}, {}, {viewFor(context, options)}));
    const TableId table = session.table()->id;
    const std::string name = session.table()->unusedName("selection");
    if (const std::optional<Expression> where = context.where()) {
        document.run(commands::setSelection(table, name, Selection(*where), {}));
        document.run(commands::keepOnly(table, name));
    }
    if (!options.selection.empty()) {
        const Selection selection(context.read(options.selection));
        within(options.selection, [&] { document.run(commands::setSelection(table, name, selection, {})); });
        // The legend shows the name, and the condition says more than a number would.
        if (selection.condition().kind() == Expression::Kind::Call) {
            document.run(commands::renameSelection(table, name, options.selection + ":"));
        }
    }
}

} // namespace

void run(Context& context, const PlotOptions& options) {
    const std::string& output = context.options().output;
    const script::Figure::Format format = script::Figure::formatOf(output);
    checkReplacing(output, context.options().force);
    const Application application(Application::Screen::None);
    applyTheme(options.isDark ? Theme::Dark : Theme::Light);
    Session session(context.engine());
    fillDocument(context, options, session);

    const FigureViews figure(session, {.views = {session.view()->id},
                                       .file = output,
                                       .format = format,
                                       .width = options.size.width,
                                       .height = options.size.height,
                                       .isDark = options.isDark});
    waitUntilSettled(session, context.progress("drawing"));
    clearProgress();
    figure.write(context.executor());
    const ViewStatus& status = figure.first().status();
    if (context.options().json) {
        print({{"file", output}, {"inside", status.shown}, {"outside", status.outside}, {"null", status.null}});
    }
}

void run(const CommonOptions& common, const WindowOptions& options) {
    std::vector<std::string> sources = options.sources;
    for (std::string& source : sources) {
        source = common.withReadOptions(source);
        if (options.follows && !lowered(source).ends_with(script::workspaceSuffix)) {
            Source growing = Source::parse(source);
            growing.options.isGrowing = true;
            source = growing.text();
        }
    }
    if (options.screenshot.empty()) {
        runWindow(sources, options.opensDemo, options.follows, options.attachedScript);
        return;
    }
    if (lowered(std::filesystem::path(options.screenshot).extension().string()) != ".png") {
        fail("{}: a screenshot's name must end in .png", options.screenshot);
    }
    checkReplacing(options.screenshot, common.force);
    const Application application(Application::Screen::None);
    savePng(drawWindow(sources, options.opensDemo), options.screenshot);
}

} // namespace milliard::cli
