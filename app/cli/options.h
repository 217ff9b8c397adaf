#pragma once

#include "core/demo/demo.h"
#include "core/document/sky_columns.h"
#include "core/geometry/point.h"
#include "core/node/settings.h"

#include <optional>
#include <variant>

namespace milliard::cli {

struct Size {
    int width = 0;
    int height = 0;
};

struct WindowOptions {
    std::vector<std::string> sources;
    bool opensDemo = false;
    bool follows = false;
    std::string screenshot;
    std::string attachedScript;
};

struct InfoOptions {};

struct StatsOptions {
    std::vector<std::string> expressions;
    std::vector<double> quantiles;
    int repeat = 1;
};

struct CheckOptions {};

struct BinOptions {
    struct Axis {
        std::string expression;
        Interval range;
        std::int64_t bins = 0;
    };

    std::vector<Axis> axes;
    std::string statistic = "count";
    std::string weight;
    int repeat = 1;
};

struct PlotOptions {
    std::string x;
    std::string y;
    std::string selection;
    /// The name of a projection; empty for a plain plot.
    std::string sky;
    Size size{900, 600};
    bool isDark = false;
};

struct ConvertOptions {
    std::vector<std::string> columns;
    std::vector<std::string> sortKeys;
    bool isDescending = false;
    std::int64_t limit = std::numeric_limits<std::int64_t>::max();
};

/// The first table is the common source.
struct PairOptions {
    std::string second;
    std::string secondWhere;
    Keep keep = Keep::Inner;
};

struct JoinOptions : PairOptions {
    std::vector<std::string> keys;
    double tolerance = 0;
};

struct MatchOptions : PairOptions {
    std::optional<double> radius;
    Find find = Find::Best1;
    SkyTexts left;
    SkyTexts right;
};

struct LearnOptions {
    Learning settings;
    std::vector<std::string> features;
    std::string classes;
    /// As convert's.
    std::vector<std::string> columns;
    bool wantsProbability = false;
};

struct QueryOptions {
    std::string text;
    /// Each is NAME=SOURCE, or only a source.
    std::vector<std::string> tables;
    std::vector<std::string> userFunctions;
    std::string tap;
    /// Each is NAME=URL[,MIRROR…].
    std::vector<std::string> nodes;
    bool isAsync = false;
    /// Below 0, as many as the service will give.
    std::int64_t maxRows = -1;
    bool onlyChecks = false;
    bool explains = false;
};

struct AggregateOptions {
    /// Each is the keys of one group-by, with commas between them.
    std::vector<std::string> groupings;
    std::vector<std::string> statistics;
    std::string window;
    std::size_t memoryBytes = 0;
    double stallMilliseconds = 100;
    bool forbidsPhantoms = false;
    bool explains = false;
    bool follows = false;
};

struct ServeOptions {
    /// As a query's.
    std::vector<std::string> tables;
    std::optional<std::string> tokenFile;
    node::HttpSettings http;
    node::TapSettings tap;
    std::size_t memoryBytes = 250'000'000;
    std::size_t engineBytes = 1'500'000'000;
    std::uint64_t diskBytes = 20'000'000'000;
};

struct RunOptions {
    std::string script;
};

struct HelpOptions {
    std::string topic;
};

struct BenchOptions {
    std::string x;
    std::string y;
    int repeat = 5;
    /// Each is the axes of a view that follows the lasso or the brush.
    std::vector<std::string> linked;
};

struct BenchScanOptions : BenchOptions {};
struct BenchFlightOptions : BenchOptions {};

struct BenchLassoOptions : BenchOptions {
    std::vector<double> fractions{0.005, 0.02, 0.2};
};

struct BenchBrushOptions : BenchOptions {};

/// What several subcommands take.
struct CommonOptions {
    std::string source;
    /// Keys and values for ReadOptions::set.
    std::vector<std::pair<std::string, std::string>> readOptions;
    std::string output;
    std::string where;
    int threads = 0;
    bool json = false;
    bool force = false;

    /// `text` with the options for reading.
    std::string withReadOptions(const std::string& text) const;
};

struct Invocation {
    CommonOptions common;
    std::variant<WindowOptions, InfoOptions, StatsOptions, CheckOptions, BinOptions, PlotOptions, ConvertOptions,
                 JoinOptions, MatchOptions, LearnOptions, QueryOptions, AggregateOptions, RunOptions, HelpOptions,
                 DemoOptions, BenchScanOptions, BenchFlightOptions, BenchLassoOptions, BenchBrushOptions, ServeOptions>
        task;
};

/// Or the exit status, after printing help, the version or a complaint about usage.
std::variant<Invocation, int> parseCommandLine(int argc, char** argv);

} // namespace milliard::cli
