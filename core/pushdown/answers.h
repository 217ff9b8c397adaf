#pragma once

#include "core/pushdown/conversation.h"

// Each kind of request, as statements of SQL. The results are those of the local engine.
namespace milliard::pushdown {

Grid answer(const GridRequest& request, Conversation& talk);

Summary answer(const SummaryRequest& request, Conversation& talk);
Categories answer(const CategoriesRequest& request, Conversation& talk);
Aggregates answer(const AggregateRequest& request, Conversation& talk);

Quantiles answer(const QuantilesRequest& request, Conversation& talk);

// The others fetch stored columns and compute here, so they take any expression.
Profile answer(const ProfileRequest& request, Conversation& talk);
Sketches answer(const SketchRequest& request, Conversation& talk);
/// A row's number is its place among those of the page's filter and order.
Page answer(const PageRequest& request, Conversation& talk);
/// In no particular order.
void stream(const RowsRequest& request, Conversation& talk, const std::function<void(Batch)>& deliver);

} // namespace milliard::pushdown
