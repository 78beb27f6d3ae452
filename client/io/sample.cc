#include "client/io/sample.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <utility>

#include "client/io/annotations.h"
#include "client/io/cells.h"
#include "client/io/clock.h"
#include "client/io/dates.h"
#include "client/io/numbers.h"

namespace kgp {
namespace {

constexpr size_t kSampledRows = 200;
constexpr size_t kSampledCells = 500'000;
constexpr size_t kSampledBytes = size_t{32} << 20;
// In order of preference.
constexpr std::array kDelimiters = {',', ';', '\t', '|', kSpaces};

void KeepComment(const Record& comment, Sample& sample) {
  // For a header, its units and a rule.
  constexpr size_t kKept = 3;
  const auto has_value = [](const SampledRow& row) {
    return std::ranges::any_of(row.kinds, IsValue);
  };
  if (sample.rows.size() > kKept || std::ranges::any_of(sample.rows, has_value)) return;
  if (sample.comments.size() == kKept) sample.comments.erase(sample.comments.begin());
  sample.comments.push_back(comment);
}

// A fault after the first row is left for the reading of the whole file to report.
absl::StatusOr<Sample> TakeSample(TextSource& source, char delimiter, const FileOptions& options,
                                  bool skips_comments = true) {
  Sample sample{delimiter};
  size_t cells = 0;
  size_t bytes = 0;
  bool follows_blank = false;
  const absl::Status status =
      ReadCsv(source, Pass::kMoreFollow, {delimiter, SIZE_MAX}, [&](const Record& record) {
        const bool had_blank = std::exchange(follows_blank, record.IsEmpty());
        if (follows_blank || record.line < options.header_line.value_or(0)) return absl::OkStatus();
        if (skips_comments && record.line != options.header_line &&
            IsMarkedComment(record, delimiter)) {
          KeepComment(record, sample);
          follows_blank = had_blank;
          return absl::OkStatus();
        }
        SampledRow& row = sample.rows.emplace_back(SampledRow{record, {}, had_blank});
        for (const std::string& cell : row.cells) {
          row.kinds.push_back(KindOfCell(cell, options));
          bytes += cell.size();
        }
        cells += row.cells.size();
        return sample.rows.size() < kSampledRows && cells < kSampledCells && bytes < kSampledBytes
                   ? absl::OkStatus()
                   : SeenEnough();
      });
  if (sample.rows.empty() && !sample.comments.empty() && status.ok())
    return TakeSample(source, delimiter, options, /*skips_comments=*/false);
  if (sample.rows.empty())
    return status.ok() ? BadInput("{} is empty", FileName(source.path())) : status;
  // Of widths that are equally common, the last row's wins, since titles come first.
  std::map<size_t, size_t> counts;
  size_t most = 0;
  for (const SampledRow& row : sample.rows) {
    if (++counts[row.cells.size()] < most) continue;
    sample.width = row.cells.size();
    most = counts[sample.width];
  }
  return sample;
}

struct Fit {
  // Every line has the commonest width.
  bool is_rectangle = false;
  // Once the lines reach that width, nine in ten keep it.
  bool is_regular = false;
  // Over the lines of that width, sums of each one's share of cells: those that no other delimiter
  // would cut, and those that are numbers or dates.
  double whole_cells = 0;
  double values = 0;
  size_t rows = 0;

  auto operator<=>(const Fit&) const = default;
};

Fit FitOf(const Sample& sample) {
  Fit fit;
  size_t body = 0;
  for (const SampledRow& row : sample.rows) {
    const bool is_of_width = row.cells.size() == sample.width;
    fit.rows += is_of_width ? 1 : 0;
    body += fit.rows > 0 ? 1 : 0;
    for (size_t column = 0; is_of_width && column < sample.width; ++column) {
      // Spaces also cut a date from its own time.
      const bool is_cut_off = sample.delimiter == kSpaces && column > 0 &&
                              row.kinds[column] == CellKind::kTime &&
                              row.kinds[column - 1] == CellKind::kDate;
      const bool is_value = IsValue(row.kinds[column]) && !is_cut_off;
      fit.values += is_value ? 1 : 0;
      fit.whole_cells +=
          is_value || row.cells[column].find_first_of(",;\t|") == std::string::npos ? 1 : 0;
    }
  }
  fit.values /= static_cast<double>(sample.width);
  fit.whole_cells /= static_cast<double>(sample.width);
  fit.is_rectangle = fit.rows == sample.rows.size();
  fit.is_regular = 10 * fit.rows >= 9 * body && (fit.rows > 1 || fit.is_rectangle);
  return fit;
}

// Spaces also stand inside names, labels and dates, so they need more than a better fit.
bool SpacesBeat(const Sample& spaces, const std::optional<Sample>& other) {
  const Fit fit = FitOf(spaces);
  if (!other) return fit.values > 0;
  const Fit incumbent = FitOf(*other);
  return fit.is_regular && fit.values > 0 &&
         (!incumbent.is_regular ||
          (fit.values > incumbent.values && fit.values > 0.7 * static_cast<double>(fit.rows)));
}

}  // namespace

CellKind KindOfCell(const std::string& cell, const FileOptions& options) {
  if (IsMissingValue(cell) || IsAmong(cell, options.missing)) return CellKind::kMissing;
  if (ParseAmount(cell, '.') || ParseAmount(cell, ',')) return CellKind::kNumber;
  if (ParseClock(cell)) return CellKind::kTime;
  const auto parses = [&cell](DateOrder order) { return ParseDate(cell, order).has_value(); };
  return std::ranges::any_of(kDateOrders, parses) ? CellKind::kDate : CellKind::kText;
}

size_t SampledRow::Filled() const { return cells.size() - std::ranges::count(cells, ""); }

absl::StatusOr<Sample> BestSample(TextSource& source, const FileOptions& options) {
  if (options.delimiter) return TakeSample(source, *options.delimiter, options);
  std::optional<Sample> best;
  for (const char delimiter : kDelimiters) {
    absl::StatusOr<Sample> sample = TakeSample(source, delimiter, options);
    if (!sample.ok() || sample->width < 2) continue;
    if (delimiter == kSpaces ? SpacesBeat(*sample, best) : !best || FitOf(*sample) > FitOf(*best))
      best = *std::move(sample);
  }
  if (best && best->rows.front().cells.size() > 1) return *std::move(best);
  // One name over numbers with decimal commas is not a title over two columns.
  absl::StatusOr<Sample> whole = TakeSample(source, kNoDelimiter, options);
  const double values = whole.ok() ? FitOf(*whole).values : 0;
  if (!best || (values > 0 && values >= FitOf(*best).values)) return whole;
  return *std::move(best);
}

}  // namespace kgp
