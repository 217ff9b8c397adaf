#include "app/cli/options.h"

#include "core/base/limits.h"
#include "core/base/text.h"
#include "core/document/typed.h"
#include "core/formats/source.h"
#include "core/sky/sky_chart.h"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <cmath>

namespace milliard::cli {
namespace {

/// People write counts as 1e9 too.
std::optional<std::int64_t> countIn(std::string_view text) {
    const double number = numberIn<double>(text).value_or(-1);
    const bool isCount = number >= 0 && number < 0x1p63 && number == std::floor(number);
    return isCount ? std::optional(static_cast<std::int64_t>(number)) : std::nullopt;
}

BinOptions::Axis axisIn(const std::string& text) {
    std::string_view rest = text;
    const auto takeLast = [&rest] {
        const std::size_t colon = rest.rfind(':');
        const std::string_view last = colon == std::string_view::npos ? "" : rest.substr(colon + 1);
        rest = rest.substr(0, colon);
        return last;
    };
    const auto bins = countIn(takeLast());
    const auto high = numberIn<double>(takeLast());
    const auto low = numberIn<double>(takeLast());
    if (!bins || !high || !low) {
        throw CLI::ValidationError("--axis", "write EXPR:LO:HI:N, such as ra:0:360:256, not " + text);
    }
    return {std::string(rest), {*low, *high}, *bins};
}

Size sizeIn(const std::string& text) {
    constexpr int smallestSide = 200;
    const std::size_t cross = lowered(text).find('x');
    const Size size{numberIn<int>(text.substr(0, cross)).value_or(0),
                    cross == std::string::npos ? 0 : numberIn<int>(text.substr(cross + 1)).value_or(0)};
    if (std::min(size.width, size.height) < smallestSide || std::max(size.width, size.height) > limits::figureSide) {
        throw CLI::ValidationError("--size", fmt::format("write WxH, each from {} to {} pixels, not {}", smallestSide,
                                                         limits::figureSide, text));
    }
    return size;
}

class Parser {
public:
    Parser() {
        m_app.set_version_flag("--version", "milliard " MILLIARD_VERSION);
        m_app.require_subcommand(0, 1);
        m_app.add_option("SOURCE", m_window.sources, "Files, folders, globs or databases to open in the window");
        m_app.add_flag("--demo", m_window.opensDemo, "Open the synthetic Milky Way");
        m_app.add_flag("--follow", m_window.follows, "Go on reading the text files as they grow");
        m_app
            .add_option("--screenshot", m_window.screenshot, "Draw the window to a PNG file and quit; needs no display")
            ->type_name("OUT");
        m_app
            .add_option("--attach", m_window.attachedScript,
                        "Run a script in the window, and print its table's selections until standard input ends")
            ->type_name("SCRIPT")
            ->excludes("--screenshot");
        m_app.add_flag("--force", m_result.common.force, "Replace the screenshot if it exists");
        addReadOptions(m_app);
        addInfo();
        addStats();
        addCheck();
        addBin();
        addPlot();
        addConvert();
        addJoin();
        addMatch();
        addCluster();
        addClassify();
        addQuery();
        addAggregate();
        addServe();
        addRun();
        addDemo();
        addBench();
    }

    std::variant<Invocation, int> parse(int argc, char** argv) {
        try {
            // A query may start with a comment, which would be taken for an option.
            std::vector<std::string> words(std::make_reverse_iterator(argv + argc),
                                           std::make_reverse_iterator(argv + 1));
            for (std::string& word : words) {
                word.insert(0, word.starts_with("--") && word.find('\n') < word.size() && words.back() == "query" ? " "
                                                                                                                  : "");
            }
            m_app.parse(words);
        } catch (const CLI::Success& request) {
            return m_app.exit(request);
        } catch (const CLI::ParseError& error) {
            fmt::print(stderr, "milliard: {}\nRun with --help to see the usage.\n", error.what());
            return 2;
        }
        if (m_app.get_subcommands().empty()) {
            m_result.task = m_window;
        }
        return m_result;
    }

private:
    /// `options` becomes the task if this subcommand is chosen.
    template <class Options>
    CLI::App* addTask(CLI::App& parent, const std::string& name, const std::string& help, const Options& options) {
        CLI::App* command = parent.add_subcommand(name, help)->callback([this, &options] { m_result.task = options; });
        command->add_flag("--json", m_result.common.json, "Print one JSON object");
        command->add_option("--threads", m_result.common.threads, "Use this many threads; by default, one a core")
            ->check(CLI::Range(1, limits::threads));
        return command;
    }

    void addSource(CLI::App* command) {
        command
            ->add_option("SOURCE", m_result.common.source,
                         "A file, folder, quoted glob or database; #2 or #NAME picks a table")
            ->required();
        addReadOptions(*command);
    }

    void addReadOptions(CLI::App& command) {
        const auto add = [&](const std::string& key, const std::string& values, const std::string& help) {
            const auto note = [this, key](const std::vector<std::string>& texts) {
                try {
                    for (const std::string& text : texts) {
                        ReadOptions().set(key, text);
                        m_result.common.readOptions.emplace_back(key, text);
                    }
                } catch (const Error& error) {
                    throw CLI::ValidationError("--" + key, error.what());
                }
            };
            command.add_option_function<std::vector<std::string>>("--" + key, note, help)
                ->type_name(values)
                ->allow_extra_args(false)
                ->group("Reading");
        };
        add("separator", "CHAR|tab|space", "What lies between cells");
        add("header-row", "LINE", "The line that holds the names; 0 for none");
        add("encoding", "NAME", "Such as windows-1252; UTF-8 by default");
        add("decimal", "point|comma", "The decimal mark");
        add("date-order", "dmy|mdy", "How to read 01/02/2024");
        add("type", "COLUMN=TYPE", "Such as id=string; repeat it for each column");
        add("colfits", "no", "Read a FITS table of one row as that, and not as a column in each cell");
    }

    void addFilteredSource(CLI::App* command) {
        addSource(command);
        command->add_option("--where", m_result.common.where, "Only the rows where this is true")->type_name("EXPR");
    }

    CLI::Option* addOutput(CLI::App* command, const std::string& name, const std::string& help) {
        command->add_flag("--force", m_result.common.force, "Replace the output file if it exists");
        return command->add_option(name, m_result.common.output, help);
    }

    static void addCount(CLI::App* command, const std::string& name, std::int64_t& count, const std::string& help,
                         std::int64_t least = 0) {
        const auto read = [name, &count, least](const std::string& text) {
            if (!countIn(text)) {
                throw CLI::ValidationError(name, "write a whole number, such as 1000 or 1e9, not " + text);
            }
            if (countIn(text) < least) {
                throw CLI::ValidationError(name, fmt::format("it must be at least {}", least));
            }
            count = *countIn(text);
        };
        command->add_option_function<std::string>(name, read, help)->type_name("N");
    }

    void addInfo() { addSource(addTask(m_app, "info", "List a file's tables and their columns", m_info)); }

    void addStats() {
        CLI::App* command = addTask(m_app, "stats", "Count, extremes, mean, deviation and quantiles", m_stats);
        addFilteredSource(command);
        command->add_option("EXPR", m_stats.expressions, "By default, every numeric and bool column");
        command->add_option("--quantiles", m_stats.quantiles, "Exact ones, such as 0.5,0.9")
            ->check(CLI::Range(0.0, 1.0))
            ->delimiter(',')
            ->allow_extra_args(false);
        command->add_option("--repeat", m_stats.repeat, "Scan this many times, for timing")->check(CLI::PositiveNumber);
    }

    void addCheck() {
        addFilteredSource(addTask(m_app, "check", "Look for sentinels, duplicate ids and other faults", m_check));
    }

    void addBin() {
        CLI::App* command = addTask(m_app, "bin", "Bin rows on a grid of any number of axes", m_bin);
        addFilteredSource(command);
        const auto readAxes = [this](const std::vector<std::string>& texts) {
            std::ranges::transform(texts, std::back_inserter(m_bin.axes), axisIn);
        };
        command
            ->add_option_function<std::vector<std::string>>("--axis", readAxes,
                                                            "N bins from LO to HI; repeat it for each axis")
            ->type_name("EXPR:LO:HI:N")
            ->allow_extra_args(false)
            ->required();
        command->add_option("--stat", m_bin.statistic,
                            "count; sum, mean, min, max, std, var, median, mad or nulls of (EXPR); cov or corr of "
                            "(EXPR, EXPR); quantile(EXPR, SHARE)");
        command->add_option("--weight", m_bin.weight, "Each row's weight")->type_name("EXPR");
        command->add_option("--repeat", m_bin.repeat, "Scan this many times, for timing")->check(CLI::PositiveNumber);
        addOutput(command, "-o,--output", "Write the cells as a table")->type_name("OUT");
    }

    void addPlot() {
        CLI::App* command = addTask(m_app, "plot", "Draw a density map, the sky, or a histogram of x alone", m_plot);
        addFilteredSource(command);
        command->add_option("-x", m_plot.x, "The horizontal axis")->type_name("EXPR")->required();
        CLI::Option* y = command->add_option("-y", m_plot.y, "The vertical axis")->type_name("EXPR");
        command->add_option("--sky", m_plot.sky, "Take x and y for longitude and latitude, in this projection")
            ->check(CLI::IsMember(std::vector<std::string>(skyProjectionNames.begin(), skyProjectionNames.end())))
            ->needs(y);
        command->add_option("--select", m_plot.selection, "Highlight the rows where this is true")->type_name("EXPR");
        command
            ->add_option_function<std::string>(
                "--size", [this](const std::string& text) { m_plot.size = sizeIn(text); },
                "In pixels; 900x600 by default")
            ->type_name("WxH");
        command->add_flag("--dark", m_plot.isDark, "Draw on a dark background");
        addOutput(command, "-o,--output", "A PNG, PDF or SVG file")->type_name("OUT")->required();
    }

    static void addColumns(CLI::App* command, std::vector<std::string>& columns) {
        command->add_option("--column", columns, "A column to write; repeat it for each. By default, all")
            ->type_name("NAME|NAME=EXPR")
            ->allow_extra_args(false);
    }

    void addConvert() {
        CLI::App* command = addTask(m_app, "convert", "Write a table in another format", m_convert);
        addFilteredSource(command);
        addOutput(command, "OUT", "Its suffix names the format; - is CSV on standard output")->required();
        addColumns(command, m_convert.columns);
        CLI::Option* sort = command
                                ->add_option("--sort", m_convert.sortKeys,
                                             "Sort by this, stably and with nulls last; repeat it for each key")
                                ->type_name("EXPR")
                                ->allow_extra_args(false);
        command->add_flag("--descending", m_convert.isDescending, "Sort the greatest first")->needs(sort);
        addCount(command, "--limit", m_convert.limit, "Write at most this many rows");
    }

    template <class Choice>
    static void addChoice(CLI::App* command, const std::string& name, Choice& choice,
                          std::span<const std::string_view> names, const std::string& help, std::ptrdiff_t first = 0) {
        const auto read = [&choice, names, first](const std::string& text) {
            choice = static_cast<Choice>(first + (std::ranges::find(names, text) - names.begin()));
        };
        command->add_option_function<std::string>(name, read, help)
            ->check(CLI::IsMember(std::vector<std::string>(names.begin(), names.end())));
    }

    void addTwoTables(CLI::App* command, PairOptions& options) {
        command->add_option("A", m_result.common.source, "The first table")->required();
        command->add_option("B", options.second, "The second table")->required();
        addOutput(command, "OUT", "Its suffix names the format; - is CSV on standard output")->required();
        command->add_option("--where", m_result.common.where, "Only the rows of A where this is true")
            ->type_name("EXPR");
        command->add_option("--where-right", options.secondWhere, "The same for B")->type_name("EXPR");
        addChoice(command, "--keep", options.keep, keepNames,
                  "Which rows without a partner stay; by default none (inner)");
        addReadOptions(*command);
    }

    void addJoin() {
        CLI::App* command = addTask(m_app, "join", "Join two tables on keys", m_join);
        addTwoTables(command, m_join);
        command->add_option("--on", m_join.keys, "A key of both, or one of each; repeat it for each key")
            ->type_name("KEY[=KEY]")
            ->allow_extra_args(false)
            ->required();
        command->add_option("--tolerance", m_join.tolerance, "Numeric keys may differ by this much")
            ->check(CLI::NonNegativeNumber);
    }

    void addMatch() {
        CLI::App* command = addTask(m_app, "match", "Cross-match two tables on the sky", m_match);
        addTwoTables(command, m_match);
        const auto readAngle = [this](const std::string& text) {
            try {
                m_match.radius = readRadius(text);
            } catch (const Error& error) {
                throw CLI::ValidationError("--radius", error.what());
            }
        };
        CLI::App* reach = command->add_option_group("Reach", "How far apart a pair may be")->require_option(1, 3);
        reach->add_option_function<std::string>("--radius", readAngle, "Such as 1arcsec, 500mas, 2arcmin or 0.5deg")
            ->type_name("ANGLE");
        addChoice(command, "--find", m_match.find, findNames,
                  "All pairs; the nearest for each row of A (best1, the default) or of B; or one to one");
        for (const auto& [name, side] : {std::pair("--left", &m_match.left), {"--right", &m_match.right}}) {
            const std::string table = side == &m_match.left ? "A" : "B";
            const auto addList = [&](const std::string& flag, std::vector<std::string>& parts,
                                     const std::string& help) {
                return command->add_option_function<std::string>(
                    flag, [&parts](const std::string& text) { parts = splitAtCommas(text); }, help);
            };
            addList(name, side->position, "The position in " + table + "; by default, found by UCD or name")
                ->type_name("RA,DEC");
            addList(std::string(name) + "-motion", side->motion, "Move " + table + " by its proper motions, in mas/yr")
                ->type_name("PMRA,PMDEC,YEARS");
            reach
                ->add_option(std::string(name) + "-error", side->error,
                             "Each row's error in " + table + "; a pair lies within the sum of its two")
                ->type_name("EXPR");
        }
    }

    CLI::App* addLearning(const std::string& name, const std::string& help, LearnOptions& options) {
        CLI::App* command = addTask(m_app, name, help, options);
        addFilteredSource(command);
        addOutput(command, "OUT", "Its suffix names the format; - is CSV on standard output")->required();
        command->add_option("--on", options.features, "What to tell the rows apart by")
            ->type_name("EXPR,EXPR…")
            ->allow_extra_args(false)
            ->required();
        addColumns(command, options.columns);
        command->add_flag_callback(
            "--unscaled", [&options] { options.settings.isScaled = false; },
            "Do not divide each expression by its interquartile range");
        addCount(command, "--sample", options.settings.fittedRows,
                 "Of more rows, fit about so many, and then label all", 1);
        addCount(command, "--seed", options.settings.seed, "The same seed gives the same result; 0 by default");
        return command;
    }

    void addCluster() {
        CLI::App* command = addLearning("cluster", "Write a table with a column of its rows' clusters", m_cluster);
        Learning& settings = m_cluster.settings;
        addChoice(command, "--method", settings.method, std::span(methodNames).first(3), "hdbscan by default");
        addCount(command, "--clusters", settings.clusters, "kmeans, gmm: how many; 8 by default", 1);
        addCount(command, "--min-size", settings.leastSize,
                 "hdbscan: the fewest rows of a cluster; by default 20, or 0.05% if that is more", 2);
        addCount(command, "--neighbours", settings.neighbours,
                 "hdbscan: that measure the density; by default the least size, up to 20", 1);
        command->add_flag("--leaves", settings.takesLeaves,
                          "hdbscan: take the finest clusters, and not the most lasting");
        command->add_flag("--probability", m_cluster.wantsProbability, "hdbscan, gmm: add cluster_probability");
    }

    void addClassify() {
        CLI::App* command =
            addLearning("classify", "Learn from the rows that have a label, and give one to all", m_classify);
        Learning& settings = m_classify.settings;
        command->add_option("--label", m_classify.classes, "A row's class; null where it is not known")
            ->type_name("EXPR")
            ->required();
        addChoice(command, "--method", settings.method, std::span(methodNames).subspan(3), "forest by default", 3);
        addCount(command, "--trees", settings.trees, "forest: how many; 100 by default", 1);
        addCount(command, "--neighbours", settings.neighbours, "neighbours: how many vote; 5 by default", 1);
    }

    void addQuery() {
        CLI::App* command = addTask(m_app, "query", "Run an ADQL query", m_query);
        command->add_option("ADQL", m_query.text, "The query, in quotes")->required();
        command->add_option("--table", m_query.tables, "A table that it may use; repeat it for each")
            ->type_name("[NAME=]SOURCE")
            ->allow_extra_args(false);
        addOutput(command, "-o,--output", "Its suffix names the format; by default -, which is CSV on standard output");
        command->preparse_callback([this](std::size_t) { m_result.common.output = "-"; });
        CLI::Option* tap =
            command->add_option("--tap", m_query.tap, "Send it to this TAP service; a --table is then TAP_UPLOAD.NAME")
                ->type_name("URL");
        command
            ->add_option("--node", m_query.nodes,
                         "The TAP service of the tables written NAME:table; repeat it for each")
            ->type_name("NAME=URL[,MIRROR…]")
            ->allow_extra_args(false)
            ->excludes(tap);
        command->add_flag("--async", m_query.isAsync, "Ask services for jobs, which may take far longer");
        addCount(command, "--maxrec", m_query.maxRows, "With --tap, the most rows; by default all that it gives");
        command->get_option("--maxrec")->needs(tap);
        command->add_flag("--explain", m_query.explains, "Print the steps; only a query to services is run for that");
        command->add_flag("--check", m_query.onlyChecks, "Only check the syntax");
        command->add_option("--udf", m_query.userFunctions, "A function that an archive declares; repeat it for each")
            ->type_name("NAME")
            ->allow_extra_args(false);
        addReadOptions(*command);
    }

    void addAggregate() {
        CLI::App* command =
            addTask(m_app, "aggregate", "Many group-bys in one pass; SOURCE - is a CSV stream", m_aggregate);
        addFilteredSource(command);
        command->add_option("--by", m_aggregate.groupings, "The keys of a group-by; repeat it for each")
            ->type_name("EXPR[,EXPR…]")
            ->allow_extra_args(false)
            ->required();
        command
            ->add_option("--stat", m_aggregate.statistics,
                         "count (the default); count, nulls, sum, mean, min or max of (EXPR); repeat it for each")
            ->type_name("S")
            ->allow_extra_args(false);
        CLI::Option* window =
            command
                ->add_option("--window", m_aggregate.window, "Give results whenever this rises, such as floor(time/60)")
                ->type_name("EXPR");
        command
            ->add_option("--memory", m_aggregate.memoryBytes,
                         "For each thread's small hash tables, such as 64K or 1M; by default, a core's own cache")
            ->transform(CLI::AsSizeValue(false).description(""))
            ->check(CLI::Range(std::size_t{1}, limits::aggregateBytes).description(""))
            ->type_name("SIZE");
        command
            ->add_option("--stall", m_aggregate.stallMilliseconds,
                         "The longest that a window's flush may take; 100 by default")
            ->check(CLI::PositiveNumber.description(""))
            ->type_name("MS")
            ->needs(window);
        command->add_flag("--no-phantoms", m_aggregate.forbidsPhantoms, "Feed every group-by from the rows");
        command->add_flag("--explain", m_aggregate.explains,
                          "Draw the feeding tree, with predicted and observed rates");
        command->add_flag("--follow", m_aggregate.follows, "Go on reading a text file as it grows");
    }

    void addServe() {
        CLI::App* command =
            addTask(m_app, "serve", "Offer tables to other Milliards, and over TAP and cone search", m_serve);
        command->add_option("SOURCE", m_serve.tables, "A table to offer, perhaps as NAME=SOURCE")->required();
        command->add_option("--token-file", m_serve.tokenFile, "Ask every client for the word in this file")
            ->type_name("F");
        const auto add = [&](const std::string& name, auto& value, const std::string& type, const std::string& help) {
            return command->add_option(name, value, help)->type_name(type)->capture_default_str();
        };
        add("--port", m_serve.http.port, "P", "0 picks a free one")->check(CLI::Range(0, 65'535).description(""));
        add("--bind", m_serve.http.address, "ADDRESS", "Any but loopback needs a token");
        add("--public-url", m_serve.http.publicUrl, "URL", "Where clients find it, if a proxy stands in front");
        CLI::Option* certificate =
            add("--tls-certificate", m_serve.http.certificateFile, "F", "Speak TLS, with this chain in PEM");
        certificate->needs(add("--tls-key", m_serve.http.keyFile, "F", "Its key in PEM")->needs(certificate));
        add("--title", m_serve.tap.title, "TEXT", "For the registry record");
        add("--publisher", m_serve.tap.publisher, "TEXT", "For the registry record");
        add("--ivoid", m_serve.tap.ivoid, "ID", "For the registry record");

        addCount(command, "--max-rows", m_serve.tap.rows, "Of a result; 1e7 by default");
        const CLI::Validator seconds = CLI::Range(1, node::TapSettings::secondsKept).description("");
        add("--sync-seconds", m_serve.tap.syncSeconds, "N", "The longest that a query or a cone may take")
            ->check(seconds);
        add("--async-seconds", m_serve.tap.asyncSeconds, "N", "The longest that a job may run")->check(seconds);
        add("--jobs", m_serve.tap.jobs, "N", "Run so many queries at once, and as many jobs")
            ->check(CLI::Range(1, limits::threads).description(""));
        const auto addSize = [&](const std::string& name, auto& bytes, const std::string& help) {
            add(name, bytes, "SIZE", help)
                ->transform(CLI::AsSizeValue(true).description(""))
                ->check(CLI::Range(0.0, 1e18).description(""))
                ->default_str(fmt::format("{}M", bytes / 1'000'000));
        };
        addSize("--max-upload", m_serve.http.uploadBytes, "Of a query's uploads; 0 for none");
        addSize("--max-disk", m_serve.diskBytes, "For uploads, work and results together");
        addSize("--memory", m_serve.memoryBytes, "For each query's sorts, joins and matches");
        addSize("--engine-memory", m_serve.engineBytes, "For the caches that milliard:// clients share");
        addReadOptions(*command);
    }

    void addRun() {
        CLI::App* command = addTask(m_app, "run", "Replay a script, without a display", m_run);
        command->add_option("SCRIPT", m_run.script, "A file, or - for standard input")->required();
        command->add_flag("--force", m_result.common.force, "Replace the files that it writes, if they exist");
        m_app.add_subcommand("help", "Print a page of the manual")
            ->callback([this] { m_result.task = m_help; })
            ->add_option("TOPIC", m_help.topic, "A page, a command of scripts, or a function");
    }

    void addDemo() {
        CLI::App* command = addTask(m_app, "demo", "Write a synthetic Milky Way", m_demo);
        addOutput(command, "OUT", "Its suffix names the format; - is CSV on standard output")->required();
        addCount(command, "--rows", m_demo.rows, "3e6 by default");
        command->add_option("--columns", m_demo.columns, "Such as l,b,g_mag. By default, all")
            ->delimiter(',')
            ->allow_extra_args(false);
        command->add_flag("--float32", m_demo.float32, "Store real numbers in 4 bytes instead of 8");
        command
            ->add_option_function<std::string>(
                "--order",
                [this](const std::string& order) {
                    m_demo.order = order == "sky" ? DemoOrder::Sky : DemoOrder::Shuffled;
                },
                "The order of the rows")
            ->check(CLI::IsMember({"shuffled", "sky"}));
        command->add_option("--seed", m_demo.seed, "The same seed gives the same stars")->check(CLI::NonNegativeNumber);
    }

    void addBench() {
        CLI::App* bench = m_app.add_subcommand("bench", "Time the engine")->require_subcommand(1);
        const auto add = [&](const std::string& name, const std::string& help, auto& options) {
            CLI::App* command = addTask(*bench, name, help, options);
            addFilteredSource(command);
            command->add_option("-x", options.x, "The first axis")->type_name("EXPR")->required();
            command->add_option("-y", options.y, "The second axis")->type_name("EXPR")->required();
            command->add_option("--repeat", options.repeat, "Report the median of this many scans or lassos")
                ->check(CLI::PositiveNumber);
            command
                ->add_option("--linked", options.linked,
                             "A histogram or density view that follows the lasso; repeat it for each")
                ->type_name("EXPR[,EXPR]")
                ->allow_extra_args(false);
            return command;
        };
        add("scan", "Time a 1024 x 1024 grid against only reading its columns", m_benchScan);
        add("flight", "Index a plane, and time a view's zooms, pans and jumps in it", m_benchFlight);
        CLI::App* brush =
            addTask(*bench, "brush", "Time how soon linked views follow a histogram's brush", m_benchBrush);
        addFilteredSource(brush);
        brush->add_option("-x", m_benchBrush.x, "The brushed histogram")->type_name("EXPR")->required();
        brush->add_option("-y", m_benchBrush.y, "A histogram that follows it")->type_name("EXPR")->required();
        brush->add_option("--linked", m_benchBrush.linked, "Another histogram or a density view; repeat it for each")
            ->type_name("EXPR[,EXPR]")
            ->allow_extra_args(false);
        add("lasso", "Time how soon linked views follow a lasso", m_benchLasso)
            ->add_option("--fraction", m_benchLasso.fractions,
                         "The share of the rows in a lasso; by default 0.005, 0.02 and 0.2")
            ->check(CLI::Range(0.0, 1.0))
            ->delimiter(',')
            ->allow_extra_args(false);
    }

    CLI::App m_app{"Milliard explores tables of a billion rows. Without a subcommand it opens the window.", "milliard"};
    Invocation m_result;
    WindowOptions m_window;
    InfoOptions m_info;
    StatsOptions m_stats;
    CheckOptions m_check;
    BinOptions m_bin;
    PlotOptions m_plot;
    ConvertOptions m_convert;
    JoinOptions m_join;
    MatchOptions m_match;
    LearnOptions m_cluster;
    LearnOptions m_classify{.settings = {.method = Learning::Method::Forest}, .wantsProbability = true};
    QueryOptions m_query;
    AggregateOptions m_aggregate;
    ServeOptions m_serve;
    RunOptions m_run;
    HelpOptions m_help;
    DemoOptions m_demo;
    BenchScanOptions m_benchScan;
    BenchFlightOptions m_benchFlight;
    BenchLassoOptions m_benchLasso;
    BenchBrushOptions m_benchBrush;
};

} // namespace

std::string CommonOptions::withReadOptions(const std::string& text) const {
    if (readOptions.empty()) {
        return text;
    }
    Source parsed = Source::parse(text);
    for (const auto& [key, value] : readOptions) {
        parsed.options.set(key, value);
    }
    return parsed.text();
}

std::variant<Invocation, int> parseCommandLine(int argc, char** argv) {
    return Parser().parse(argc, argv);
}

} // namespace milliard::cli
