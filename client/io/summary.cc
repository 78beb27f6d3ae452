#include "client/io/summary.h"

#include <map>
#include <set>
#include <vector>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/io/clock.h"
#include "common/base/text.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

std::string KindOf(const TableColumn& column) {
  if (column.reading == Reading::kCategory) return "category";
  if (column.form.form == v1::Column::FORM_DATE) return "date";
  return column.form.form == v1::Column::FORM_BOOLEAN ? "boolean" : "number";
}

std::string DelimiterInWords(char delimiter) {
  const std::map<char, std::string> names = {
      {',', "commas"}, {';', "semicolons"}, {'\t', "tabs"}, {kSpaces, "spaces"}};
  if (delimiter == kNoDelimiter) return "one column";
  const auto name = names.find(delimiter);
  return (name == names.end() ? Quoted({&delimiter, 1}) : name->second) + " between cells";
}

}  // namespace

ColumnSummary SummaryOf(const TableColumn& column, const std::vector<v1::Column>& features) {
  if (column.reading == Reading::kUnused) return {.name = column.name, .left_out = column.reason};
  ColumnSummary summary{column.name, KindOf(column), column.form.unit, column.Missing()};
  if (column.reading == Reading::kCategory) {
    // Labels that only test rows have do not count.
    const std::set<double> places(column.values.begin(), column.values.end());
    summary.labels = places.size() - (summary.missing > 0 ? 1 : 0);
  }
  if (!features.empty() && features.front().has_rarer_labels())
    summary.counted_labels = std::max(features.size(), CodeCount(features.front()));
  if (features.empty())
    summary.left_out = summary.missing == column.values.size() ? "empty" : "constant";
  return summary;
}

std::string InWords(const FileFacts& facts) {
  if (!facts.description.empty()) return facts.description;
  if (facts.layout.delimiter == kSparse) return "LIBSVM's sparse format";
  if (facts.layout.delimiter == kArff) return "Weka's ARFF";
  std::vector<std::string> parts = {DelimiterInWords(facts.layout.delimiter)};
  if (facts.notation.decimal_mark == ',') parts.emplace_back("decimal commas");
  if (facts.notation.date_order) {
    const std::map<DateOrder, std::string> firsts = {{DateOrder::kDayFirst, "day"},
                                                     {DateOrder::kMonthFirst, "month"},
                                                     {DateOrder::kYearFirst, "year"}};
    parts.push_back(fmt::format("dates with the {} first", firsts.at(*facts.notation.date_order)));
  }
  const Layout& layout = facts.layout;
  parts.push_back(layout.header_line > 0
                      ? fmt::format("a header on line {}", layout.header_line)
                      : fmt::format("no header, rows from line {}", layout.first_line));
  if (layout.units_line > 0)
    parts.push_back(fmt::format("units on line {} skipped", layout.units_line));
  if (layout.rule_line > 0)
    parts.push_back(fmt::format("a rule on line {} skipped", layout.rule_line));
  return fmt::to_string(fmt::join(parts, ", "));
}

std::string InWords(const ColumnSummary& column) {
  std::string words;
  if (column.kind == "category") {
    words = "a category of " + Counted(column.labels, "label");
    if (column.counted_labels > 0)
      words += fmt::format(", of which the {} commonest count", Grouped(column.counted_labels));
  } else if (column.kind != "number") {
    words = column.kind == "date" ? "dates, as days" : "true or false, as 1 or 0";
  } else if (column.unit == kSecondsUnit) {
    words = "times, as seconds, where 3:38 is 3 hours and 38 minutes";
  } else if (!column.unit.empty()) {
    words = column.unit == "%" ? "percentages, as fractions" : "amounts in " + column.unit;
  }
  if (column.missing == 0) return words;
  return fmt::format("{}, {} missing", words.empty() ? "numbers" : words, Grouped(column.missing));
}

}  // namespace kgp
