#include "client/table/sparse.h"

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>

#include "client/table/cells.h"
#include "client/table/numbers.h"
#include "common/base/text.h"
#include "common/data/limits.h"

namespace kgp {
namespace {

constexpr Dialect kWordsDialect{.delimiter = kSpaces, .has_quotes = false};

struct SparseLine {
  // Empty if the line starts with a value.
  std::string_view label;
  std::vector<std::pair<size_t, std::string_view>> values;

  bool IsBlank() const { return label.empty() && values.empty(); }
};

std::optional<size_t> IndexIn(std::string_view text) {
  size_t index = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), index);
  return error == std::errc() && end == text.end() ? std::optional(index) : std::nullopt;
}

absl::StatusOr<SparseLine> ParseSparseLine(const Record& record) {
  SparseLine line;
  for (const std::string& cell : record.cells) {
    const std::string_view word = std::string_view(cell).substr(0, cell.find('#'));
    const size_t colon = word.find(':');
    if (colon == std::string_view::npos && &cell == &record.cells.front()) {
      if (word.find(',') != std::string_view::npos)
        return BadInput("{} is more than one label, and kgp takes one for each row", Quoted(word));
      line.label = word;
    } else if (!word.empty() && !word.starts_with("qid:")) {
      const std::optional<size_t> index = IndexIn(word.substr(0, colon));
      const std::string_view value = colon == std::string_view::npos ? "" : word.substr(colon + 1);
      if (!index || value.empty() || !(ParseNumber(value) || IsMissing(value)))
        return BadInput("{} is not INDEX:NUMBER, as LIBSVM's format needs", Quoted(word));
      if (!line.values.empty() && *index <= line.values.back().first)
        return BadInput("index {} follows index {}, but they must rise", *index,
                        line.values.back().first);
      line.values.emplace_back(*index, value);
    }
    if (word.size() < cell.size()) break;
  }
  return line;
}

template <typename Visitor>
absl::Status ForEachSparseLine(TextSource& source, Pass pass, Visitor visit) {
  return ReadCsv(source, pass, kWordsDialect, [&](const Record& record) {
    const absl::StatusOr<SparseLine> line = ParseSparseLine(record);
    if (!line.ok()) return At(LineOf(source.path(), record.line), line.status());
    return line->IsBlank() ? absl::OkStatus() : visit(*line, record.line);
  });
}

std::optional<size_t> IndexOfColumn(std::string_view name) {
  return name.starts_with('x') ? IndexIn(name.substr(1)) : std::nullopt;
}

}  // namespace

bool IsSparse(TextSource& source, const FileOptions& options) {
  constexpr size_t kJudgedLines = 200;
  if (options.delimiter || options.header_line > 0U) return options.delimiter == kSparse;
  size_t lines = 0;
  bool is_sparse = false;
  bool has_values = false;
  const bool is_expected = !options.expected_columns.empty() &&
                           options.expected_columns.back() == "label" &&
                           IndexOfColumn(options.expected_columns.front());
  // A header ends this at once. A flaw further down is for the reading to report.
  ForEachSparseLine(source, Pass::kMoreFollow, [&](const SparseLine& line, size_t) {
    if (!line.label.empty() && line.values.empty() && !ParseNumber(line.label)) return SeenEnough();
    // One such word on each line may be a time of day.
    is_sparse = line.values.size() > 1 || (!has_values && !line.values.empty() &&
                                           (is_expected || line.values.front().first == 1));
    has_values = has_values || !line.values.empty();
    return is_sparse || ++lines == kJudgedLines ? SeenEnough() : absl::OkStatus();
  }).IgnoreError();
  return is_sparse;
}

absl::StatusOr<Layout> SparseLayout(TextSource& source, const FileOptions& options) {
  size_t first = 1;
  size_t last = 1;
  bool has_rows = false;
  const auto widen = [&](const SparseLine& line, size_t number) {
    has_rows = true;
    if (line.values.empty()) return absl::OkStatus();
    first = std::min(first, line.values.front().first);
    last = std::max(last, line.values.back().first);
    if (last <= kMaxFeatures) return absl::OkStatus();
    return BadInput("{}: index {} is over the limit of {}", LineOf(source.path(), number), last,
                    Counted(kMaxFeatures, "feature"));
  };
  KGP_RETURN_IF_ERROR(ForEachSparseLine(source, Pass::kMoreFollow, widen));
  if (!has_rows) return BadInput("{} is empty", FileName(source.path()));
  for (const std::string& name : options.expected_columns) {
    const size_t index = std::min(IndexOfColumn(name).value_or(1), kMaxFeatures);
    first = std::min(first, index);
    last = std::max(last, index);
  }
  Layout layout{kSparse};
  for (size_t index = first; index <= last; ++index)
    layout.names.push_back(fmt::format("x{}", index));
  layout.names.emplace_back("label");
  return layout;
}

absl::Status ReadSparse(TextSource& source, Pass pass, const Layout& layout,
                        const RecordReader& consume) {
  const size_t first = IndexOfColumn(layout.names.front()).value_or(1);
  Record row;
  return ForEachSparseLine(source, pass, [&](const SparseLine& line, size_t number) {
    row.line = number;
    row.cells.assign(layout.names.size(), "0");
    row.cells.back() = line.label;
    for (const auto& [index, value] : line.values) {
      if (index - first >= row.cells.size() - 1)
        return BadInput("{} changed while it was read", FileName(source.path()));
      row.cells[index - first] = value;
    }
    return consume(row);
  });
}

}  // namespace kgp
