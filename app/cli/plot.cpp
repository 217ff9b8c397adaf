// What draws: the plot subcommand, and the window.

#include "app/cli/json.h"
#include "app/cli/subcommands.h"
#include "app/gui/application.h"
#include "core/base/text.h"
#include "core/document/first_views.h"
#include "widgets/scripting/figure_maker.h"
#include "widgets/views/view.h"

namespace milliard::cli {
namespace {

void checkPictureDestination(const std::filesystem::path& file, bool mayReplace) {
    if (lowered(file.extension().string()) != ".png") {
        fail("{}: a picture's name must end in .png", file.string());
    }
    if (!mayReplace && std::filesystem::exists(file)) {
        fail("{} exists; --force replaces it", file.string());
    }
}

void fillDocument(Context& context, const PlotOptions& options, Session& session) {
    const Scope scope = context.scope();
    const Expression x = context.read(options.x);
    Document& document = session.document();
    document.run(commands::openTable(
        {context.table()}, {},
        {options.y.empty() ? histogramView(scope, x) : densityView(scope, x, context.read(options.y))}));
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
    checkPictureDestination(output, context.options().force);
    const Application application(Application::Screen::None);
    applyTheme(options.isDark ? Theme::Dark : Theme::Light);
    Session session(context.engine());
    fillDocument(context, options, session);

    const std::unique_ptr<View> view(View::make(session, session.view()->id));
    view->resize(options.size.width, options.size.height);
    view->show();
    waitUntilSettled(session, context.progress("drawing"));
    clearProgress();
    const ViewStatus& status = view->status();
    if (status.state != ViewStatus::State::Exact) {
        throw Error(status.error.toStdString());
    }
    savePng(view->picture(), output);
    if (context.options().json) {
        print({{"file", output}, {"inside", status.shown}, {"outside", status.outside}, {"null", status.null}});
    }
}

void run(const CommonOptions& common, const WindowOptions& options) {
    std::vector<std::string> sources = options.sources;
    for (std::string& source : sources) {
        source = common.withReadOptions(source);
    }
    if (options.screenshot.empty()) {
        runWindow(sources, options.opensDemo);
        return;
    }
    checkPictureDestination(options.screenshot, common.force);
    const Application application(Application::Screen::None);
    savePng(drawWindow(sources, options.opensDemo), options.screenshot);
}

} // namespace milliard::cli
