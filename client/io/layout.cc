#include "client/io/layout.h"

#include <algorithm>
#include <span>
#include <tuple>

#include "client/io/header_detector.h"
#include "client/io/sample.h"
#include "common/base/text.h"

namespace kgp {
namespace {

// The fullest of the lines above the rows. Of equals it takes the first, so that a line of units
// below the header is an error and never the header. A blank line after one, though, makes it a
// title.
const SampledRow* BestHeader(std::span<const SampledRow> above, const HeaderDetector& judge,
                             size_t width, bool has_rows) {
  const auto rank = [width](const SampledRow& row) {
    return std::tuple(std::min(row.Filled(), width), !row.cells.front().starts_with('#'),
                      std::ranges::none_of(row.kinds, IsValue));
  };
  const SampledRow* best = nullptr;
  bool is_title = false;
  for (const SampledRow& row : above) {
    is_title = is_title || (has_rows && row.follows_blank);
    const bool is_comment = row.cells.size() != width && row.cells.front().starts_with('#');
    if (is_comment || judge.IsRow(row) || judge.LacksAllValues(row) ||
        (row.Filled() == 1 && judge.UsedWidth() > 2))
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
  if (header != nullptr) {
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

}  // namespace

absl::StatusOr<Layout> LayoutOfSample(const Sample& sample, const std::string& path,
                                      const FileOptions& options) {
  const HeaderDetector judge(sample);
  const SampledRow* header = options.header_line > 0U ? &sample.rows.front() : nullptr;
  if (!options.header_line) {
    KGP_ASSIGN_OR_RETURN(header, FindHeader(sample, judge, path));
  }
  if (header == nullptr) {
    const auto first = std::ranges::find_if(
        sample.rows, [&judge](const SampledRow& row) { return judge.IsRow(row); });
    // A line of the rows' width stays, so that a flawed first row is reported.
    const auto wide = std::ranges::find_if(sample.rows, [&](const SampledRow& row) {
      return row.cells.size() == sample.width && (row.Filled() > 1 || sample.width == 1);
    });
    const auto start = std::min({first, wide, sample.rows.end() - 1});
    return Layout{sample.delimiter, 0, start->line, std::vector<std::string>(judge.UsedWidth())};
  }
  if (options.header_line && header->line != *options.header_line)
    return BadInput("{} is empty, so it is no header", LineOf(path, *options.header_line));
  KGP_RETURN_IF_ERROR(CheckIsUtf8(*header, path));
  Layout layout{sample.delimiter, header->line, header->line, header->cells};
  while (layout.names.size() > sample.width && layout.names.back().empty()) layout.names.pop_back();
  if (layout.names.size() + 1 == judge.UsedWidth() && judge.HasRowNames(*header))
    layout.names.insert(layout.names.begin(), "");
  return layout;
}

absl::StatusOr<Layout> FindLayout(TextSource& source, const FileOptions& options) {
  KGP_ASSIGN_OR_RETURN(const Sample sample, BestSample(source, options));
  return LayoutOfSample(sample, source.path(), options);
}

}  // namespace kgp
