#include "app/cli/json.h"
#include "app/cli/subcommands.h"
#include "core/node/explore/engine_door.h"
#include "core/node/node.h"
#include "core/script/text_file.h"
#include "core/table/work_files.h"

#include <QTextStream>

namespace milliard::cli {
namespace {

std::string tokenIn(const std::string& file) {
    const QByteArray bytes = QByteArray::fromStdString(script::readTextFile(file));
    std::string token = QTextStream(bytes).readAll().trimmed().toStdString();
    if (token.empty()) {
        fail("{} holds no token", file);
    }
    return token;
}

} // namespace

void run(Context& context, const ServeOptions& options) {
    const auto log = [](const std::string& message) { fmt::print(stderr, "milliard: {}\n", message); };
    node::HttpSettings http = options.http;
    http.token = options.tokenFile ? tokenIn(*options.tokenFile) : "";
    node::HttpServer server(http, log);

    LocalEngine engine(context.executor(),
                       {.preparation = Tuning::Preparation::None, .largeRows = node::TapSettings::indexedRows});
    std::vector<TableState> tables(options.tables.size());
    std::ranges::transform(options.tables, tables.begin(), std::bind_front(&Context::openNamed, &context));

    // This one keeps what it computes, as TAP's does not.
    LocalEngine sharedEngine(context.executor(), {.isShared = true});
    sharedEngine.setMemoryBudget(options.engineBytes);
    node::EngineDoor door(sharedEngine, tables, options.tap, log);

    const auto adopt = [](std::shared_ptr<const Table> table) { return LocalEngine::adopt(std::move(table), ""); };
    const Progress progress = context.progress("indexing");
    node::Node node({engine, context.executor(), adopt, log}, tables, options.tap, http, progress);
    engine.setMemoryBudget(options.memoryBytes);
    limitWorkFiles(options.diskBytes);

    clearProgress();
    context.options().json ? print({{"url", server.url()}, {"tap", server.url() + "/tap"}})
                           : fmt::print("serving at {}\n", server.url());
    std::fflush(stdout);
    std::vector<node::HttpServer::Route> routes = node.routes();
    routes.insert(routes.begin(), door.route());
    server.serve(std::move(routes), progress.stopToken());
}

} // namespace milliard::cli
