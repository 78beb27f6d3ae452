#include "client/explain/row_account.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <fmt/format.h>

#include "client/explain/own_units.h"
#include "client/explain/reason_words.h"
#include "client/output/json_line.h"
#include "client/output/text_layout.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

constexpr size_t kNamedColumns = 4;
constexpr size_t kCellWidth = 24;

// The first few, and how many more.
template <typename Name>
std::string FirstFew(const std::vector<SourceColumn>& columns, const Name& name_of) {
  std::vector<std::string> names;
  const size_t named = columns.size() == kNamedColumns + 1 ? columns.size() : kNamedColumns;
  for (const SourceColumn& column : columns) {
    if (names.size() < named) names.push_back(name_of(column));
  }
  if (columns.size() > named) names.push_back(fmt::format("{} more", columns.size() - named));
  return Enumerated(names);
}

Json NamesJson(const std::vector<SourceColumn>& columns) {
  Json names = Json::array();
  for (const SourceColumn& column : columns) names.push_back(column.name);
  return names;
}

// For numbers, each row's part is a share of its target. For classes it is a pull on a score.
Json SupportJson(const Support& support, const v1::Column& target) {
  const double others = support.others_above_zero + support.others_below_zero;
  Json fields = {{"others_above_zero", support.others_above_zero},
                 {"others_below_zero", support.others_below_zero}};
  if (HasClasses(target)) {
    fields.update({{"runner_up", LabelOf(target, static_cast<double>(support.runner_up))},
                   {"others_pull", others},
                   {"bias", support.bias}});
  } else {
    fields.update({{"others_share", others},
                   {"mean_share",
                    1 - std::accumulate(support.weights.begin(), support.weights.end(), others)}});
  }
  return fields;
}

}  // namespace

RowAccount::RowAccount(const v1::Model& model, const Predictor& predictor,
                       const std::vector<Importance>& importances, size_t reasons)
    : model_(model), predictor_(predictor), reasons_(reasons) {
  for (const Importance& importance : importances) {
    if (IsUsed(importance.column, predictor)) columns_.push_back(importance.column);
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
  return Restore(model_.schema().target(), predictor_.training().targets()[row]);
}

RowAccount::Comparison RowAccount::Compare(const Query& query, uint32_t row) const {
  // In standard deviations.
  constexpr double kClose = 0.1;
  Comparison comparison;
  for (const SourceColumn& column : columns_) {
    const auto agrees = [&](int feature) {
      const v1::Column& own = model_.schema().features(feature);
      const double gap = query.examples.rows.column(feature)[query.row] -
                         predictor_.training().column(feature)[row];
      return std::abs(gap) <= kClose || (own.has_cycle() && !predictor_.used_features()[feature]);
    };
    (std::ranges::all_of(column.features, agrees) ? comparison.agreeing : comparison.differing)
        .push_back(column);
  }
  return comparison;
}

std::string RowAccount::ReasonsText(const RowReasons& reasons) const {
  const v1::Column& target = model_.schema().target();
  if (std::isnan(reasons.base)) return "";
  std::string text = Paragraph(BaseInWords(target, reasons) + '.', 2, 4);
  std::vector<TextRow> rows;
  for (const Reason& reason : reasons.Largest(reasons_)) {
    rows.push_back({"    " + Abridged(reason.column, 22), Abridged(reason.cell, 20),
                    ContributionInWords(target, reason.contribution)});
  }
  if (!rows.empty()) text += Aligned(rows);
  for (const std::string& note :
       {RestInWords(target, reasons, reasons_), SamplingErrorInWords(target, reasons)}) {
    if (!note.empty()) text += Paragraph(note + '.', 2, 4);
  }
  return text;
}

std::string RowAccount::CaseText(const Query& query, const SimilarRow& neighbour) const {
  const v1::Schema& schema = model_.schema();
  const auto name = [](const SourceColumn& column) { return Abridged(column.name, kCellWidth); };
  const auto with_cell = [&](const SourceColumn& column) {
    return fmt::format(
        "{} ({})", name(column),
        Abridged(CellInUnits(schema, column, predictor_.training(), neighbour.row), kCellWidth));
  };
  const auto [agreeing, differing] = Compare(query, neighbour.row);
  std::string text = Paragraph(
      fmt::format("{}, {:.0f}% similar, has {} {}", PlaceOf(neighbour.row),
                  std::floor((100 * std::max(neighbour.similarity, 0.0)) + 1e-6),
                  Abridged(OutcomeName(schema), kCellWidth),
                  Abridged(ValueInUnits(schema.target(), TargetOf(neighbour.row)), kCellWidth)),
      4, 6);
  if (!agreeing.empty()) text += Paragraph("agrees in " + FirstFew(agreeing, name), 6, 8);
  if (!differing.empty()) text += Paragraph("differs in " + FirstFew(differing, with_cell), 6, 8);
  return text;
}

std::string RowAccount::Text(const Query& query) const {
  const v1::Column& target = model_.schema().target();
  std::string verdict = Abridged(ValueInUnits(target, query.prediction), kCellWidth);
  if (HasClasses(target))
    verdict += fmt::format(" ({})",
                           Percentage(query.probabilities[static_cast<size_t>(query.prediction)]));
  const std::vector<std::string>& ids = query.examples.ids;
  std::string text = Paragraph(fmt::format(
                         "Line {}{}: predicted {}", query.examples.lines[query.row],
                         ids.empty() ? "" : " (" + Abridged(ids[query.row], 40) + ")", verdict)) +
                     ReasonsText(query.reasons);
  if (std::ranges::count(query.examples.rows_with_new_gaps, query.row) > 0)
    text += "  This row lacks a number, and the training median stands in for it.\n";
  if (!query.neighbours.empty()) text += "  Comparable training rows:\n";
  for (const SimilarRow& neighbour : query.neighbours) text += CaseText(query, neighbour);
  return text;
}

std::string RowAccount::JsonText(const Query& query, const Support* support) const {
  const v1::Origins& origins = model_.origins();
  const v1::Column& target = model_.schema().target();
  const auto shown = [&target](double value) {
    return HasClasses(target) ? Json(LabelOf(target, value)) : Json(value);
  };
  Json neighbours = Json::array();
  for (const auto& [row, similarity] : query.neighbours) {
    const auto index = static_cast<int>(row);
    const auto [agreeing, differing] = Compare(query, row);
    neighbours.push_back(
        {{"row", row + 1},
         {"file", FileOf(row)},
         {"line", origins.lines().empty() ? Json() : Json(origins.lines(index))},
         {"id", origins.ids().empty() ? Json() : Json(origins.ids(index))},
         {"similarity", similarity},
         {"agrees", NamesJson(agreeing)},
         {"differs", NamesJson(differing)},
         {HasClasses(target) ? "pull" : "share", support->weights[neighbours.size()]},
         {"target", shown(TargetOf(row))}});
  }
  const std::vector<std::string>& ids = query.examples.ids;
  Json fields = {{"line", query.examples.lines[query.row]},
                 {"id", ids.empty() ? Json() : Json(ids[query.row])},
                 {"prediction", shown(query.prediction)}};
  if (HasClasses(target))
    fields["probability"] = query.probabilities[static_cast<size_t>(query.prediction)];
  fields.update(ContributionsJson(query.reasons));
  fields["reasons"] = ReasonsJson(query.reasons, reasons_);
  fields["neighbours"] = neighbours;
  if (support != nullptr) fields.update(SupportJson(*support, target));
  return JsonLine("explanation", fields);
}

}  // namespace kgp
