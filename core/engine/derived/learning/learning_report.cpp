#include "core/engine/derived/learning/learning_report.h"

#include "core/base/text.h"
#include "core/base/text_table.h"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace milliard {

LearningReport LearningReport::of(const TableInfo& learnt) {
    const auto json = nlohmann::ordered_json::parse(learnt.header.at(0).value);
    const auto scoreIn = [](const nlohmann::ordered_json& score) {
        return score.is_null() ? nullNumber : score.get<double>();
    };
    LearningReport report{json["rows"],    json["incomplete"],       json["noise"], json["fitted"], json["held_out"],
                          json["sampled"], scoreIn(json["accuracy"])};
    for (const auto& group : json["groups"]) {
        report.groups.push_back(
            {group["name"], group["rows"], group["held_out"], scoreIn(group["precision"]), scoreIn(group["recall"])});
    }
    return report;
}

void LearningReport::storeIn(TableInfo& learnt) const {
    learnt.header = {{"report", json().dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace)}};
}

nlohmann::ordered_json LearningReport::json() const {
    nlohmann::ordered_json json{{"rows", rows},         {"incomplete", incomplete},
                                {"noise", noise},       {"fitted", fitted},
                                {"held_out", heldOut},  {"sampled", isSampled},
                                {"accuracy", accuracy}, {"groups", nlohmann::ordered_json::array()}};
    for (const Group& group : groups) {
        json["groups"].push_back({{"name", group.name},
                                  {"rows", group.rows},
                                  {"held_out", group.heldOut},
                                  {"precision", group.precision},
                                  {"recall", group.recall}});
    }
    return json;
}

std::string LearningReport::scoresText() const {
    const auto scoreText = [](double score) { return std::isnan(score) ? "" : fmt::format("{:.3f}", score); };
    TextTable lines{{"class", "rows", "held out", "precision", "recall"}};
    for (const Group& group : groups) {
        lines.push_back({group.name, withCommas(group.rows), withCommas(group.heldOut), scoreText(group.precision),
                         scoreText(group.recall)});
    }
    return alignedText(lines, "<>>>>");
}

} // namespace milliard
