#pragma once

#include "app/cli/context.h"

namespace milliard::cli {

// Each prints its result, or throws Error or Cancelled.
void run(Context& context, const InfoOptions& options);
void run(Context& context, const StatsOptions& options);
void run(Context& context, const CheckOptions& options);
void run(Context& context, const BinOptions& options);
void run(Context& context, const PlotOptions& options);
void run(Context& context, const ConvertOptions& options);
void run(Context& context, const JoinOptions& options);
void run(Context& context, const MatchOptions& options);
void run(Context& context, const LearnOptions& options);
void run(Context& context, const QueryOptions& options);
void run(Context& context, const AggregateOptions& options);
void run(Context& context, const ServeOptions& options);
void run(Context& context, const RunOptions& options);
void run(Context& context, const HelpOptions& options);
void run(Context& context, const DemoOptions& options);
void run(Context& context, const BenchScanOptions& options);
void run(Context& context, const BenchFlightOptions& options);
void run(Context& context, const BenchLassoOptions& options);
void run(Context& context, const BenchBrushOptions& options);

/// Opens the window, or draws it into a file.
void run(const CommonOptions& common, const WindowOptions& options);

} // namespace milliard::cli
