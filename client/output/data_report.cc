#include "client/output/data_report.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/output/diagnostics.h"
#include "client/output/formula.h"
#include "client/output/scores_json.h"
#include "client/output/text_layout.h"
#include "common/base/text.h"
#include "common/data/classes.h"

namespace kgp {
namespace {

std::vector<std::string> FeatureNames(const v1::Schema& schema) {
  std::vector<std::string> names(schema.features_size());
  std::ranges::transform(schema.features(), names.begin(), FeatureName);
  return names;
}

std::vector<std::string> LeftOutAs(const std::string& reason, const TrainingData& data) {
  std::vector<std::string> names;
  for (const ColumnSummary& column : data.columns) {
    if (column.left_out == reason) names.push_back(column.name);
  }
  return names;
}

void AddRowLines(const TrainingData& data, std::vector<std::string>& lines) {
  lines.push_back(
      fmt::format("Rows: {} to train on{}", Grouped(data.training.count()),
                  data.test ? ", " + Grouped(data.test->rows.count()) + " to test" : ""));
  if (data.file.rows_without_target > 0)
    lines.push_back("Left out with no target: " + Counted(data.file.rows_without_target, "row"));
  if (data.weightless_rows > 0)
    lines.push_back("Left out with no weight: " + Counted(data.weightless_rows, "row"));
  if (data.file.footer_line > 0)
    lines.push_back(
        fmt::format("Left out as totals or notes: from line {}", data.file.footer_line));
}

void AddColumnLines(const TrainingData& data, std::vector<std::string>& lines) {
  lines.push_back(fmt::format("Features: {}", fmt::join(FeatureNames(data.schema), ", ")));
  bool has_special = false;
  bool has_plain = false;
  for (const ColumnSummary& column : data.columns) {
    if (!column.left_out.empty()) continue;
    const std::string words = InWords(column);
    (words.empty() ? has_plain : has_special) = true;
    if (!words.empty()) lines.push_back(fmt::format("  {}: {}", column.name, words));
  }
  if (has_plain) lines.push_back(fmt::format("  {}: numbers", has_special ? "the others" : "all"));
  for (const std::string reason : {"id", "free text", "unnamed", "empty", "constant"}) {
    const std::vector<std::string> names = LeftOutAs(reason, data);
    if (!names.empty())
      lines.push_back(fmt::format("Left out as {}: {}", reason, fmt::join(names, ", ")));
  }
}

std::string ClassesLine(const TrainingData& data) {
  constexpr int kMostShown = 12;
  const std::vector<std::vector<uint32_t>> rows = RowsByClass(data.training.targets());
  const v1::Column& target = data.schema.target();
  std::vector<std::string> parts;
  for (int index = 0; index < std::min(target.classes_size(), kMostShown); ++index) {
    const v1::Class& each = target.classes(index);
    parts.push_back(fmt::format("{} ({}{})", Shortened(each.label(), 24),
                                Counted(rows[index].size(), "row"),
                                each.weight() == 1 ? "" : ", weight " + Figure(each.weight())));
  }
  if (target.classes_size() > kMostShown)
    parts.push_back(fmt::format("and {} more", target.classes_size() - kMostShown));
  return fmt::format("Classes: {}", fmt::join(parts, ", "));
}

std::string RangeLine(const v1::Column& target) {
  if (target.range() == v1::TARGET_RANGE_ANY) return std::string(RangeInWords(target.range()));
  return fmt::format("{} ({}), which --target-range can overrule", RangeName(target.range()),
                     RangeInWords(target.range()));
}

Json TextOrNull(const std::string& text) { return text.empty() ? Json() : Json(text); }

}  // namespace

std::vector<std::string> DataLines(const TrainingData& data) {
  std::vector<std::string> lines = {"File: " + InWords(data.file)};
  AddRowLines(data, lines);
  const v1::Column& target = data.schema.target();
  const std::string unit = InWords(ColumnSummary{.kind = "number", .unit = target.unit()});
  lines.push_back(fmt::format("Target: {}{}{}", target.name(),
                              unit.empty() ? "" : " (" + unit + ")",
                              target.has_transform() ? ", fitted on a log scale" : ""));
  lines.push_back(HasClasses(target) ? ClassesLine(data)
                                     : fmt::format("Range: {}", RangeLine(target)));
  for (const auto& [role, name] :
       {std::pair{data.schema.weight_is_exposure() ? "Exposure" : "Weight", data.schema.weight()},
        {"Group", data.group},
        {"Time", data.time}}) {
    if (!name.empty()) lines.push_back(fmt::format("{}: {}", role, name));
  }
  AddColumnLines(data, lines);
  return lines;
}

Json DataJson(const TrainingData& data) {
  Json columns = Json::array();
  std::vector<std::string> constant;
  for (const ColumnSummary& column : data.columns) {
    columns.push_back({{"name", column.name},
                       {"kind", TextOrNull(column.kind)},
                       {"unit", TextOrNull(column.unit)},
                       {"missing", column.missing},
                       {"labels", column.labels},
                       {"left_out", TextOrNull(column.left_out)}});
    if (column.left_out == "constant" || column.left_out == "empty")
      constant.push_back(column.name);
  }
  Json json = {{"training_rows", data.training.count()},
               {"test_rows", data.test ? data.test->rows.count() : 0},
               {"target", data.schema.target().name()},
               {"classes", LabelsOf(data.schema.target())},
               {"target_range", RangeJson(data.schema.target())},
               {"features", FeatureNames(data.schema)},
               {"constant_features", constant},
               {"weightless_rows", data.weightless_rows},
               {"rows_without_target", data.file.rows_without_target},
               {"header_line", data.file.layout.header_line},
               {"columns", columns}};
  json.update(DiagnosticsJson(data.diagnostics));
  // The summary in text says these without a warning.
  const auto tell = [&json](const v1::Diagnostic& info) {
    json["diagnostics"].push_back(DiagnosticJson(info));
  };
  if (const size_t rows = data.file.rows_without_target; rows > 0)
    tell(Diagnose("rows-left-out", "left out with no target: " + Counted(rows, "row")));
  for (const ColumnSummary& column : data.columns) {
    if (!column.left_out.empty())
      tell(Diagnose("column-left-out",
                    fmt::format("left out as {}: {}", column.left_out, Quoted(column.name)),
                    {.column = column.name}));
  }
  return json;
}

}  // namespace kgp
