#include "client/explain/row_account.h"

#include <algorithm>
#include <cmath>
#include <iterator>

#include <fmt/format.h>

#include "client/explain/own_units.h"
#include "client/output/json_line.h"
#include "client/output/text_layout.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

constexpr size_t kShownColumns = 3;
constexpr size_t kPlaceWidth = 21;

std::string Signed(double share) { return fmt::format("{:+.3f}", share); }

// What the rows' shares leave of the whole.
double ShareOfTheMean(const Support& support) {
  double share = 1 - support.rest;
  for (const Contribution& entry : support.largest) share -= entry.weight;
  return share;
}

}  // namespace

RowAccount::RowAccount(const v1::Model& model, const Rows& training,
                       const std::vector<Importance>& importances)
    : model_(model), training_(training) {
  for (const Importance& importance : importances) {
    if (shown_.size() < kShownColumns) shown_.push_back(importance.column);
  }
}

size_t RowAccount::FileOf(uint32_t row) const {
  return 1 + std::ranges::count_if(model_.origins().file_starts(),
                                   [row](uint32_t start) { return start <= row; });
}

std::string RowAccount::PlaceOf(uint32_t row) const {
  const v1::Origins& origins = model_.origins();
  const auto index = static_cast<int>(row);
  if (origins.lines().empty()) return fmt::format("training row {}", row + 1);
  std::string place = fmt::format("line {}", origins.lines(index));
  if (FileOf(row) > 1) place = fmt::format("file {} {}", FileOf(row), place);
  const bool has_id = !origins.ids().empty() && !origins.ids(index).empty();
  return has_id ? fmt::format("{}: {}", place, origins.ids(index)) : place;
}

double RowAccount::TargetOf(uint32_t row) const {
  return Restore(model_.schema().target(), training_.targets()[row]);
}

std::string RowAccount::Heading() const {
  if (HasClasses(model_.schema().target())) {
    return "\nRows\n\n" +
           Wrapped(
               {"Each training row pulls toward the predicted class (above 0) or toward the next "
                "likeliest (below 0). The pulls and the bias sum to the score between those two."});
  }
  const v1::Schema& schema = model_.schema();
  const bool is_adjusted =
      model_.summary().fit().has_retransformation() || schema.weight_is_exposure();
  return "\nRows\n\n" +
         Wrapped({fmt::format(
             "Each prediction {} the sum of the training rows' targets{}{}, each times its share. "
             "Where the model follows a trend, a share may be below 0% or above 100%.",
             is_adjusted ? "comes from" : "is",
             schema.weight_is_exposure() ? " per unit of " + Quoted(schema.weight()) : "",
             schema.target().has_transform() ? " as logarithms" : "")});
}

std::vector<TextRow> RowAccount::RestOf(const Query& query) const {
  if (!query.probabilities.empty())
    return {{"  all other rows", Signed(query.support.rest)},
            {"  the bias", Signed(query.support.bias)}};
  constexpr double kLeastShown = 0.0005;
  const v1::Column& target = model_.schema().target();
  std::vector<TextRow> rows;
  if (std::abs(query.support.rest) >= kLeastShown)
    rows.push_back({"  all other rows", Percentage(query.support.rest)});
  if (const double share = ShareOfTheMean(query.support); std::abs(share) >= kLeastShown) {
    rows.push_back({"  the mean", Percentage(share), ValueInUnits(target, Restore(target, 0))});
  }
  return rows;
}

std::string RowAccount::Verdict(const Query& query) const {
  const v1::Column& target = model_.schema().target();
  if (query.probabilities.empty())
    return Shortened(ValueInUnits(target, query.prediction), kTextWidth);
  const auto with_chance = [&](size_t number) {
    return fmt::format("{} ({})",
                       Shortened(LabelOf(target, static_cast<double>(number)), kPlaceWidth),
                       Percentage(query.probabilities[number]));
  };
  return with_chance(query.support.winner) + ", before " + with_chance(query.support.runner_up);
}

std::string RowAccount::Text(const Query& query) const {
  const v1::Schema& schema = model_.schema();
  // An id takes room from the other columns.
  const size_t width =
      model_.origins().ids().empty() && model_.origins().file_starts().empty() ? 13 : 10;
  std::vector<TextRow> rows = {
      {"", !query.probabilities.empty() ? "pull" : "share", Shortened(schema.target().name(), 10)}};
  for (const SourceColumn& column : shown_) rows.front().push_back(Shortened(column.name, width));
  const auto add = [&](const std::string& place, const std::string& share, double target,
                       const Rows& source, size_t row) {
    rows.push_back({"  " + Shortened(place, kPlaceWidth), share,
                    !query.probabilities.empty() ? Shortened(LabelOf(schema.target(), target), 10)
                                                 : ValueInUnits(schema.target(), target)});
    for (const SourceColumn& column : shown_) {
      const std::string cell = CellInUnits(schema, column, source, row);
      rows.back().push_back(column.type == ColumnType::kCategory ? Shortened(cell, width) : cell);
    }
  };
  add("this row", "", query.prediction, query.examples.rows, query.row);
  for (const Contribution& entry : query.support.largest)
    add(PlaceOf(entry.row),
        !query.probabilities.empty() ? Signed(entry.weight) : Percentage(entry.weight),
        TargetOf(entry.row), training_, entry.row);

  std::ranges::copy(RestOf(query), std::back_inserter(rows));
  const std::vector<std::string>& ids = query.examples.ids;
  const bool has_gap = std::ranges::count(query.examples.rows_with_new_gaps, query.row) > 0;
  return fmt::format(
      "\nLine {}{}: predicted {}\n{}{}", query.examples.lines[query.row],
      ids.empty() ? "" : " (" + Shortened(ids[query.row], 2 * kPlaceWidth) + ")", Verdict(query),
      Aligned(rows, 1),
      has_gap ? "  This row lacks a number, and the training median stands in for it.\n" : "");
}

std::string RowAccount::JsonText(const Query& query) const {
  const v1::Origins& origins = model_.origins();
  const v1::Column& target = model_.schema().target();
  const auto shown = [&target](double value) {
    return HasClasses(target) ? Json(LabelOf(target, value)) : Json(value);
  };
  Json neighbours = Json::array();
  for (const Contribution& entry : query.support.largest) {
    const auto index = static_cast<int>(entry.row);
    neighbours.push_back({{"row", entry.row + 1},
                          {"file", FileOf(entry.row)},
                          {"line", origins.lines().empty() ? Json() : Json(origins.lines(index))},
                          {"id", origins.ids().empty() ? Json() : Json(origins.ids(index))},
                          {!query.probabilities.empty() ? "pull" : "share", entry.weight},
                          {"target", shown(TargetOf(entry.row))}});
  }
  const std::vector<std::string>& ids = query.examples.ids;
  Json fields = {{"line", query.examples.lines[query.row]},
                 {"id", ids.empty() ? Json() : Json(ids[query.row])},
                 {"prediction", shown(query.prediction)},
                 {"neighbours", neighbours}};
  if (query.probabilities.empty()) {
    fields.update(
        {{"others_share", query.support.rest}, {"mean_share", ShareOfTheMean(query.support)}});
  } else {
    fields.update({{"probability", query.probabilities[query.support.winner]},
                   {"runner_up", shown(static_cast<double>(query.support.runner_up))},
                   {"others_pull", query.support.rest},
                   {"bias", query.support.bias}});
  }
  return JsonLine("explanation", fields);
}

}  // namespace kgp
