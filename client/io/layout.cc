#include "client/io/layout.h"

#include <algorithm>
#include <optional>
#include <span>
#include <tuple>

#include "client/io/annotations.h"
#include "client/io/header_detector.h"
#include "common/base/text.h"

namespace kgp {
namespace {

// The fullest of the lines above the rows. Of equals it takes the first, so that a line of units
// below the header is never the header. A blank line after one, though, makes it a title.
const SampledRow* BestHeader(std::span<const SampledRow> above, const HeaderDetector& judge,
                             size_t width, bool has_rows) {
  const auto rank = [width](const SampledRow& row) {
    return std::tuple(std::min(row.Filled(), width), row.Filled() <= width,
                      !row.cells.front().starts_with('#'),
                      std::ranges::none_of(row.kinds, IsValue));
  };
  const SampledRow* best = nullptr;
  bool is_title = false;
  for (const SampledRow& row : above) {
    is_title = is_title || (has_rows && row.follows_blank);
    const SampledRow* next = &row == &above.back() ? nullptr : &row + 1;
    const bool is_comment =
        row.cells.front().starts_with('#') &&
        (row.cells.size() != width || (has_rows && next != nullptr && StartsWithHash(*next) &&
                                       !judge.HoldsUnits(*next) && !IsRule(*next)));
    const bool is_under_best = best != nullptr && best + 1 == &row && !row.follows_blank &&
                               best->cells.size() == width && best->Filled() + 1 >= width &&
                               best->Filled() > 1;
    if (is_comment || IsRule(row) || judge.IsRow(row) || judge.LacksAllValues(row) ||
        (row.Filled() == 1 && judge.UsedWidth() > 2) || (is_under_best && judge.HoldsUnits(row)))
      continue;
    const bool is_all_text =
        std::ranges::count(row.kinds, CellKind::kText) == std::ssize(row.kinds);
    if (best == nullptr || rank(row) > rank(*best) ||
        (is_title && is_all_text && rank(row) == rank(*best))) {
      best = &row;
      is_title = false;
    }
  }
  return best;
}

// As "Source,the bank" is above "country,code,2019,2020", whose years make it look like a row.
bool IsPreamble(const SampledRow& line, const SampledRow& first, const HeaderDetector& judge) {
  return line.Filled() + (first.follows_blank ? 0 : 1) < first.Filled() &&
         judge.LooksLikeNames(first);
}

absl::Status AskAbout(const SampledRow& row, const std::string& path) {
  return BadInput(
      "{}: this may be a row, or the columns' names. Pass --header-line {} if they are names, or "
      "--header-line 0",
      LineOf(path, row.line), row.line);
}

absl::StatusOr<const SampledRow*> FindHeader(const Sample& sample, const HeaderDetector& judge,
                                             const std::string& path) {
  const auto first_row = std::ranges::find_if(sample.rows, [&judge](const SampledRow& row) {
    return judge.IsFullRow(row) || judge.TopsAnIndex(row);
  });
  const SampledRow* header = BestHeader({sample.rows.begin(), first_row}, judge, sample.width,
                                        first_row != sample.rows.end());
  if (header != nullptr &&
      (first_row == sample.rows.end() || !IsPreamble(*header, *first_row, judge))) {
    if (!judge.MayBeAFlawedRow(*header)) return header;
    return AskAbout(*header, path);
  }
  if (first_row == sample.rows.end()) return &sample.rows.front();
  const SampledRow& first = *first_row;
  const bool has_text = std::ranges::count(first.kinds, CellKind::kText) > 0;
  if (judge.TopsAnIndex(first) || (has_text && judge.LooksLikeNames(first))) return &first;
  if (judge.LooksLikeNames(first) || judge.MayBeNames(first)) return AskAbout(first, path);
  return nullptr;
}

absl::Status CheckIsUtf8(const Record& record, const std::string& path) {
  for (const std::string& cell : record.cells) {
    if (IsUtf8(cell) && cell.find('\0') == std::string::npos) continue;
    return BadInput("{}: {}", LineOf(path, record.line), kNotUtf8);
  }
  return absl::OkStatus();
}

SampledRow Uncommented(const Record& comment, char delimiter, const FileOptions& options) {
  SampledRow row{WithoutHash(comment, delimiter)};
  for (const std::string& cell : row.cells) row.kinds.push_back(KindOfCell(cell, options));
  return row;
}

// The last comment, if it has a name for each column and does not read as prose. Only its units and
// a rule may follow it.
std::optional<Record> HeaderInComments(const Sample& sample, const HeaderDetector& judge,
                                       const FileOptions& options) {
  std::optional<Record> header;
  for (const Record& comment : sample.comments) {
    const SampledRow row = Uncommented(comment, sample.delimiter, options);
    if (header && (IsRule(row) || judge.HoldsUnits(row))) continue;
    const auto ends_a_phrase = [&sample](const std::string& cell) {
      return cell.ends_with(':') || (sample.delimiter == kSpaces && cell.ends_with('.'));
    };
    // Among spaces, the # may itself name a column of row numbers.
    const bool names_an_index = comment.cells.front() == "#" && row.Filled() + 1 == sample.width &&
                                sample.delimiter == kSpaces && judge.HasRowNames(row);
    const bool fits = row.cells.size() <= sample.width && row.cells.size() >= judge.UsedWidth() &&
                      2 * row.Filled() > judge.UsedWidth() && row.cells.front() != "#";
    const bool has_names = (fits || names_an_index) && !IsRule(row) && !judge.IsRow(row) &&
                           !judge.MayBeAFlawedRow(row) &&
                           std::ranges::none_of(row.cells, ends_a_phrase);
    header = has_names ? std::optional(comment) : std::nullopt;
  }
  if (!header) return header;
  const auto next = std::ranges::upper_bound(sample.rows, header->line, {}, &SampledRow::line);
  const bool tops_the_table =
      next != sample.rows.end() &&
      (next->cells.size() == sample.width || judge.HoldsUnits(*next) || IsRule(*next));
  return tops_the_table ? header : std::nullopt;
}

Layout WithoutHeader(const Sample& sample, const HeaderDetector& judge) {
  const auto first = std::ranges::find_if(
      sample.rows, [&judge](const SampledRow& row) { return judge.IsRow(row); });
  // A line of the rows' width stays, so that a flawed first row is reported.
  const auto wide = std::ranges::find_if(sample.rows, [&](const SampledRow& row) {
    return row.cells.size() == sample.width && (row.Filled() > 1 || sample.width == 1) &&
           !IsRule(row);
  });
  const auto start = std::min({first, wide, sample.rows.end() - 1});
  return {.delimiter = sample.delimiter,
          .first_line = start->line,
          .names = std::vector<std::string>(judge.UsedWidth()),
          .starts_with_value = judge.StartsWithValue()};
}

void FindUnitsAndRule(const Sample& sample, const HeaderDetector& judge, Layout& layout) {
  for (const SampledRow& row : sample.rows) {
    if (row.line <= layout.header_line) continue;
    if (IsRule(row)) {
      layout.rule_line = row.line;
    } else if (layout.units_line == 0 && judge.HoldsUnits(row) && row.cells != layout.names) {
      layout.units_line = row.line;
    } else {
      return;
    }
  }
}

}  // namespace

absl::StatusOr<Layout> LayoutOf(const Sample& sample, const FileOptions& options,
                                const std::string& path) {
  const HeaderDetector judge(sample);
  const SampledRow* row = options.header_line > 0U ? &sample.rows.front() : nullptr;
  std::optional<Record> header;
  if (!options.header_line) {
    const absl::StatusOr<const SampledRow*> found = FindHeader(sample, judge, path);
    row = found.value_or(nullptr);
    // Under names in a comment, the first line may be their units, or a row that looked doubtful.
    const bool may_be_units = row == &sample.rows.front() && sample.comments.size() == 1 &&
                              sample.comments.front().line < row->line &&
                              std::ranges::all_of(row->cells, LooksLikeUnit);
    if (row == nullptr || may_be_units) header = HeaderInComments(sample, judge, options);
    if (!header) KGP_RETURN_IF_ERROR(found.status());
  }
  if (!header && row != nullptr) header = static_cast<const Record&>(*row);
  if (!header) return WithoutHeader(sample, judge);
  if (options.header_line && header->line != *options.header_line)
    return BadInput("{} is empty, so it is no header", LineOf(path, *options.header_line));
  KGP_RETURN_IF_ERROR(CheckIsUtf8(*header, path));
  Layout layout{.delimiter = sample.delimiter,
                .header_line = header->line,
                .first_line = header->line,
                .names = header->cells,
                .starts_with_value = judge.StartsWithValue()};
  // Among spaces, a lone # may itself name a column.
  if (layout.names.front() != "#" || layout.names.size() > sample.width)
    layout.names = WithoutHash(*header, sample.delimiter).cells;
  while (layout.names.size() > sample.width && layout.names.back().empty()) layout.names.pop_back();
  if (!options.keeps_all_rows) FindUnitsAndRule(sample, judge, layout);
  const SampledRow last{{.line = std::max({header->line, layout.units_line, layout.rule_line})}};
  if (layout.names.size() + 1 == judge.UsedWidth() && judge.HasRowNames(last))
    layout.names.insert(layout.names.begin(), "");
  return layout;
}

absl::StatusOr<Layout> FindLayout(TextSource& source, const FileOptions& options) {
  KGP_ASSIGN_OR_RETURN(const Sample sample, BestSample(source, options));
  return LayoutOf(sample, options, source.path());
}

}  // namespace kgp
