#include "client/table/layout.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <span>
#include <tuple>

#include "client/table/numbers.h"
#include "client/table/sample.h"
#include "common/base/text.h"

namespace kgp {
namespace {

bool IsValue(CellKind kind) { return kind == CellKind::kNumber || kind == CellKind::kDate; }

// Whether the numbers count up by one, as the default names 0, 1, 2 and as years do.
bool CountUp(const std::vector<double>& numbers) {
  const auto jumps = [](double before, double after) { return after != before + 1; };
  return numbers.size() > 1 && std::ranges::adjacent_find(numbers, jumps) == numbers.end();
}

// Judges the first rows of a sample by what its later rows hold.
class Judge {
 public:
  explicit Judge(const Sample& sample) : sample_(sample) {
    for (const SampledRow& row : sample.rows) {
      if (row.cells.size() == sample.width) body_.push_back(&row);
    }
    const auto later = std::span(body_).subspan(body_.size() / 2);
    for (size_t column = 0; column < sample.width; ++column) {
      const auto count = [&](CellKind kind) {
        return std::ranges::count(later, kind, [=](const auto* row) { return row->kinds[column]; });
      };
      CellKind& commonest = kinds_.emplace_back(CellKind::kText);
      for (const CellKind kind : {CellKind::kDate, CellKind::kNumber}) {
        if (count(kind) > 0 && count(kind) >= count(commonest)) commonest = kind;
      }
    }
  }

  // It has a value where values belong, and nothing else there.
  bool IsRow(const SampledRow& row) const {
    if (row.cells.size() != sample_.width) return false;
    bool has_value = false;
    for (size_t column = 0; column < kinds_.size(); ++column) {
      if (!IsValue(kinds_[column]) || row.kinds[column] == CellKind::kMissing) continue;
      if (row.kinds[column] != kinds_[column]) return false;
      has_value = true;
    }
    return has_value;
  }

  // A line such as "Year,2024,,," above a header is not the first row.
  bool IsFullRow(const SampledRow& row) const {
    return IsRow(row) && 2 * row.Filled() > body_.back()->Filled();
  }

  // For a first row, as in "town,2019,2020": its whole numbers might be names.
  bool MayBeNames(const SampledRow& row) const {
    return body_.size() > 1 && CountUp(NumbersOf(row)) && !CountUp(NumbersOf(*body_.back()));
  }

  // Whether it has whole numbers beside a text that stands alone above labels that repeat.
  bool NamesACategory(const SampledRow& row) const {
    const auto is_whole = [](double number) { return number == std::round(number); };
    if (!std::ranges::all_of(NumbersOf(row), is_whole)) return false;
    for (size_t column = 0; column < kinds_.size(); ++column) {
      if (row.kinds[column] != CellKind::kText) continue;
      std::multiset<std::string_view> labels;
      for (const SampledRow* other : body_) labels.insert(other->cells[column]);
      const size_t distinct = std::set(labels.begin(), labels.end()).size();
      if (labels.count(row.cells[column]) == 1 && 2 * distinct <= labels.size()) return true;
    }
    return false;
  }

  // As R writes them: the header has no cell for the rows' own names, which are texts or count up.
  bool HasRowNames() const {
    std::set<std::string_view> names;
    std::vector<double> numbers;
    for (const SampledRow* row : body_) {
      names.insert(row->cells.front());
      numbers.push_back(ParseNumber(row->cells.front()).value_or(NAN));
    }
    return body_.size() > 2 && names.size() == body_.size() &&
           (kinds_.front() == CellKind::kText || CountUp(numbers));
  }

  // Without the cells that a delimiter at the end of every line adds.
  size_t UsedWidth() const {
    size_t width = sample_.width;
    const auto is_empty = [&width](const SampledRow* row) { return row->cells[width - 1].empty(); };
    while (width > 1 && std::ranges::all_of(body_, is_empty)) --width;
    return width;
  }

 private:
  std::vector<double> NumbersOf(const SampledRow& row) const {
    std::vector<double> numbers;
    for (size_t column = 0; column < kinds_.size(); ++column) {
      if (IsValue(kinds_[column]) && !row.cells[column].empty())
        numbers.push_back(ParseNumber(row.cells[column]).value_or(NAN));
    }
    return numbers;
  }

  const Sample& sample_;
  // The rows of the commonest width.
  std::vector<const SampledRow*> body_;
  std::vector<CellKind> kinds_;
};

// The fullest of the lines above the rows. Of equals it takes the first, so that a line of units
// below the header is an error and never the header. A blank line after one, though, makes it a
// title.
const SampledRow* BestHeader(std::span<const SampledRow> above, const Judge& judge, size_t width,
                             bool has_rows) {
  const auto rank = [width](const SampledRow& row) {
    return std::tuple(std::min(row.Filled(), width), !row.cells.front().starts_with('#'));
  };
  const SampledRow* best = nullptr;
  bool is_title = false;
  for (const SampledRow& row : above) {
    is_title = is_title || (has_rows && row.follows_blank);
    const bool is_comment = row.cells.size() != width && row.cells.front().starts_with('#');
    if (is_comment || judge.IsRow(row) || (row.Filled() == 1 && judge.UsedWidth() > 2)) continue;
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

absl::StatusOr<const SampledRow*> FindHeader(const Sample& sample, const Judge& judge,
                                             const std::string& path) {
  const auto first_row = std::ranges::find_if(
      sample.rows, [&judge](const SampledRow& row) { return judge.IsFullRow(row); });
  const SampledRow* header = BestHeader({sample.rows.begin(), first_row}, judge, sample.width,
                                        first_row != sample.rows.end());
  if (header != nullptr) return header;
  if (first_row == sample.rows.end()) return &sample.rows.front();
  const bool has_text = std::ranges::count(first_row->kinds, CellKind::kText) > 0;
  if (judge.NamesACategory(*first_row) || (has_text && judge.MayBeNames(*first_row)))
    return &*first_row;
  if (!judge.MayBeNames(*first_row)) return nullptr;
  return BadInput(
      "{}: these numbers may be a row, or the columns' names. Pass --header-line {} if they are "
      "names, or --header-line 0",
      LineOf(path, first_row->line), first_row->line);
}

absl::Status CheckIsUtf8(const Record& record, const std::string& path) {
  for (const std::string& cell : record.cells) {
    if (IsUtf8(cell) && cell.find('\0') == std::string::npos) continue;
    return BadInput("{}: {}", LineOf(path, record.line), kNotUtf8);
  }
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<Layout> FindLayout(TextSource& source, const FileOptions& options) {
  KGP_ASSIGN_OR_RETURN(const Sample sample, BestSample(source, options));
  const Judge judge(sample);
  const SampledRow* header = options.header_line > 0U ? &sample.rows.front() : nullptr;
  if (!options.header_line) {
    KGP_ASSIGN_OR_RETURN(header, FindHeader(sample, judge, source.path()));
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
    return BadInput("{} is empty, so it is no header", LineOf(source.path(), *options.header_line));
  KGP_RETURN_IF_ERROR(CheckIsUtf8(*header, source.path()));
  Layout layout{sample.delimiter, header->line, header->line, header->cells};
  while (layout.names.size() > sample.width && layout.names.back().empty()) layout.names.pop_back();
  if (layout.names.size() + 1 == judge.UsedWidth() && judge.HasRowNames())
    layout.names.insert(layout.names.begin(), "");
  return layout;
}

}  // namespace kgp
