#include "client/explain/overview.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "client/explain/own_units.h"
#include "client/output/text_layout.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/model/explanation/background.h"
#include "common/model/explanation/scores.h"

namespace kgp {
namespace {

constexpr size_t kNameWidth = 26;
constexpr size_t kMostDescribed = 10;
constexpr size_t kMostPairs = 4;
constexpr size_t kMostCategories = 2;
constexpr size_t kProbes = 48;
constexpr double kLeastShare = 0.01;

std::string LeadOf(const v1::Schema& schema) {
  const v1::Column& target = schema.target();
  if (!HasClasses(target)) return "the predicted " + Abridged(OutcomeName(schema), 30);
  if (target.classes_size() > 2) return "the chance of the class that moves most";
  return "the chance of " + Quoted(Abridged(LabelOf(target, 1), 24));
}

bool HasFewLevels(const v1::Schema& schema, const SourceColumn& column) {
  return column.type == ColumnType::kCategory ||
         schema.features(column.features.front()).form() == v1::Column::FORM_BOOLEAN;
}

size_t LineCount(const std::string& text) { return std::ranges::count(text, '\n'); }

// As many of the first entries as fit.
std::string Within(size_t lines, const std::vector<std::string>& entries) {
  std::string text;
  for (const std::string& entry : entries) {
    if (LineCount(text + entry) > lines) break;
    text += entry;
  }
  return text;
}

std::string PairsText(const Overview& overview) {
  std::vector<std::string> entries;
  entries.reserve(overview.interactions.size());
  for (const Overview::Pair& pair : overview.interactions)
    entries.push_back(Paragraph(pair.words, 2, 4));
  if (entries.empty()) entries = {"  No two of the main columns do much more than add up.\n"};
  return "\nInteractions\n" + Within(6, entries);
}

std::string SimilarityText(const Overview& overview) {
  if (overview.similarity.columns.empty()) return "";
  std::string text = "\nWhat \"similar\" means\n" + Paragraph(overview.similarity.lead, 2, 2);
  for (const std::string& column : overview.similarity.columns)
    text += "    " + Abridged(column, kTextWidth - 4) + '\n';
  std::vector<std::string> entries;
  entries.reserve(overview.alike_labels.size());
  for (const std::string& labels : overview.alike_labels)
    entries.push_back(Paragraph(labels, 2, 4));
  return text + Within(4, entries);
}

std::string ColumnsText(const Overview& overview, size_t lines) {
  size_t width = Characters("column");
  for (size_t place = 0; place < overview.effects.size(); ++place)
    width =
        std::max(width, Characters(Abridged(overview.importances[place].column.name, kNameWidth)));
  const auto line = [width](const std::string& name, const std::string& share,
                            const std::string& words) {
    const std::string head =
        fmt::format("  {:<{}}  {:>5}  ", Abridged(name, kNameWidth), width, share);
    const size_t indent = Characters(head);
    return head + Paragraph(words, indent, indent + 2).substr(indent);
  };
  std::string text = "\nWhat matters, with the other columns as they are\n" +
                     line("column", "share", overview.lead);
  size_t shown = 0;
  double rest = 1;
  for (; shown < overview.effects.size(); ++shown) {
    const Importance& importance = overview.importances[shown];
    const std::string own =
        line(importance.column.name, fmt::format("{:.0f}%", 100 * importance.share),
             overview.effects[shown]);
    if (LineCount(text + own) + 1 > lines) break;
    text += own;
    rest -= importance.share;
  }
  if (shown == overview.importances.size()) return text;
  return text + fmt::format("  {}: {:.0f}%{}\n",
                            Counted(overview.importances.size() - shown, "other column"),
                            100 * std::max(rest, 0.0),
                            shown + 1 < overview.importances.size() ? " in all" : "");
}

}  // namespace

Overview OverviewOf(const v1::Model& model, const Predictor& predictor) {
  const v1::Schema& schema = model.schema();
  Overview overview{.importances = ImportancesOf(predictor, schema), .lead = LeadOf(schema)};
  overview.title = fmt::format(
      "A model of {}, from {} and {}", Abridged(schema.target().name(), 30),
      Counted(TrainingRowCount(model), "row"), Counted(overview.importances.size(), "column"));
  overview.uses_columns = !UsedColumns(predictor, schema).empty();
  std::vector<SourceColumn> leading;
  for (const Importance& importance : overview.importances) {
    if (leading.size() < kMostDescribed) leading.push_back(importance.column);
  }
  overview.probes = BackgroundOf(predictor, leading, kProbes);
  for (const Importance& importance : overview.importances) {
    const size_t place = overview.effects.size();
    if (place == kMostDescribed || importance.share == 0 ||
        (place > 0 && importance.share < kLeastShare))
      break;
    const Effect effect = UsualEffectOf(predictor, schema, importance.column, overview.probes);
    overview.effects.push_back(
        EffectInWords(predictor, schema, importance, effect, overview.probes));
    const std::string alike = AlikeLabelsInWords(effect);
    if (!alike.empty() && overview.alike_labels.size() < kMostCategories)
      overview.alike_labels.push_back(
          fmt::format("In {}, {}.", Abridged(importance.column.name, kNameWidth), alike));
  }
  const auto main = std::span(overview.importances).first(overview.effects.size());
  if (main.empty()) return overview;
  std::vector<Interaction> interactions = InteractionsOf(predictor, main);
  interactions.resize(std::min(interactions.size(), 2 * kMostPairs));
  for (Interaction& interaction : interactions) {
    // The first runs along an axis, which suits the one with more levels.
    if (HasFewLevels(schema, interaction.first) && !HasFewLevels(schema, interaction.second))
      std::swap(interaction.first, interaction.second);
    if (overview.interactions.size() == kMostPairs) break;
    JointEffect effect = JointEffectOf(predictor, schema, interaction, overview.probes);
    std::string words = JointEffectInWords(schema, effect, main.front().change / 4);
    if (!words.empty()) overview.interactions.push_back({std::move(effect), std::move(words)});
  }
  overview.similarity = SimilarityInWords(predictor, schema, main);
  return overview;
}

std::string OverviewText(const Overview& overview) {
  const std::string head = Paragraph(overview.title);
  if (overview.effects.empty() && overview.uses_columns)
    return head + "\nNo column changes its prediction for the rows that were tried.\n";
  if (overview.effects.empty())
    return head + "\nNo column matters to it: every row gets the same prediction.\n";
  const std::string tail = (overview.effects.size() > 1 ? PairsText(overview) : "") +
                           SimilarityText(overview) +
                           "\nThis describes the model, and proves no cause.\n";
  return head + ColumnsText(overview, kOverviewLines - LineCount(head + tail)) + tail;
}

}  // namespace kgp
