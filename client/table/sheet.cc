#include "client/table/sheet.h"

#include <algorithm>
#include <array>
#include <optional>
#include <span>
#include <utility>

#include <absl/strings/match.h>
#include <absl/strings/strip.h>

#include "common/base/text.h"

namespace kgp {
namespace {

// Takes a record that is not empty.
bool StartsWithTotal(const Record& record) {
  constexpr auto kWords = std::to_array<absl::string_view>(
      {"total", "totals", "grand total", "sum", "summe", "gesamt"});
  const absl::string_view first =
      absl::StripSuffix(*std::ranges::find_if_not(record.cells, &std::string::empty), ":");
  return std::ranges::any_of(kWords,
                             [first](auto word) { return absl::EqualsIgnoreCase(first, word); });
}

}  // namespace

absl::StatusOr<Sheet> Sheet::Open(const std::string& path, const FileOptions& options) {
  Sheet sheet;
  KGP_ASSIGN_OR_RETURN(sheet.source_, TextSource::Open(path, options.encoding));
  KGP_ASSIGN_OR_RETURN(sheet.layout_, FindLayout(*sheet.source_, options));
  return sheet;
}

absl::Status Sheet::CheckWidth(const Record& record) const {
  const size_t width = layout_.names.size();
  if (record.cells.size() >= width &&
      std::ranges::all_of(std::span(record.cells).subspan(width), &std::string::empty)) {
    return absl::OkStatus();
  }
  return BadInput(
      "{}: the row has {}, but {} has {}. Correct it, or pass --delimiter or --header-line",
      LineOf(path(), record.line), Counted(record.cells.size(), "cell"),
      layout_.header_line > 0 ? fmt::format("the header on line {}", layout_.header_line)
                              : "the table",
      width);
}

absl::StatusOr<SkippedLines> Sheet::ForEachRow(Pass pass, const RecordReader& consume) {
  SkippedLines skipped;
  size_t gap = 0;
  // The first such line waits to see whether it is the last. If not, the word is a label.
  std::optional<Record> total;
  bool has_seen_total = false;
  bool has_rows = false;
  const auto take = [&](const Record& row) {
    has_rows = true;
    skipped.first_gap = gap;
    KGP_RETURN_IF_ERROR(CheckWidth(row));
    return consume(row);
  };
  const Dialect dialect{layout_.delimiter, layout_.first_line};
  const auto classify = [&](const Record& record) {
    if (record.line < layout_.first_line || record.line == layout_.header_line)
      return absl::OkStatus();
    if (record.IsEmpty() || record.cells == layout_.names) {
      if (gap == 0) gap = record.line;
      return absl::OkStatus();
    }
    if (total) KGP_RETURN_IF_ERROR(take(*total));
    total.reset();
    if (has_seen_total || !StartsWithTotal(record)) return take(record);
    has_seen_total = true;
    if (!has_rows) return take(record);
    total = record;
    return absl::OkStatus();
  };
  KGP_RETURN_IF_ERROR(ReadCsv(*source_, pass, dialect, classify));
  if (total) skipped.total = total->line;
  return skipped;
}

}  // namespace kgp
