#include "client/io/sheet.h"

#include <algorithm>
#include <span>

#include "client/io/annotations.h"
#include "client/io/arff.h"
#include "client/io/line_sorter.h"
#include "client/io/sparse.h"
#include "common/base/text.h"

namespace kgp {

absl::StatusOr<Sheet> Sheet::Open(const std::string& path, const FileOptions& options) {
  Sheet sheet;
  sheet.keeps_all_rows_ = options.keeps_all_rows;
  sheet.known_labels_ = options.precedent.labels;
  KGP_ASSIGN_OR_RETURN(sheet.source_, TextSource::Open(path, options.encoding));
  if (IsArff(*sheet.source_, options)) {
    KGP_ASSIGN_OR_RETURN(sheet.layout_, ArffLayout(*sheet.source_));
    return sheet;
  }
  KGP_ASSIGN_OR_RETURN(sheet.layout_, IsSparse(*sheet.source_, options)
                                          ? SparseLayout(*sheet.source_, options)
                                          : FindLayout(*sheet.source_, options));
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

// A label such as #FF0000, and a spreadsheet's #DIV/0!, start rows.
bool Sheet::IsComment(const Record& record) const {
  if (!StartsWithHash(record)) return false;
  const size_t width = layout_.names.size();
  const std::string& first = record.cells.front();
  const bool is_alone =
      width > 1 && std::ranges::count(record.cells, "") + 1 == std::ssize(record.cells);
  if (IsMarkedComment(record, layout_.delimiter))
    return layout_.starts_with_value || layout_.delimiter == kSpaces || is_alone ||
           !CheckWidth(record).ok();
  if (width > 1 && record.cells.size() == 1) return true;
  // #105 may be a ticket's number, and a row must never vanish.
  if (width > 1 && layout_.delimiter != kSpaces && !is_alone && CheckWidth(record).ok())
    return false;
  return layout_.starts_with_value && first.size() > 1 && !first.ends_with('!') &&
         !first.ends_with('?') && first.find_first_not_of('#') != std::string::npos;
}

absl::StatusOr<size_t> Sheet::ForEachRow(Pass pass, const RecordReader& consume,
                                         const RecordReader& leave_out) {
  if (layout_.delimiter == kArff) {
    KGP_RETURN_IF_ERROR(ReadArff(*source_, pass, consume));
    return 0;
  }
  const RecordReader take = [&](const Record& row) {
    KGP_RETURN_IF_ERROR(CheckWidth(row));
    return consume(row);
  };
  LineSorter sorter(layout_.names, known_labels_, take, leave_out);
  const bool is_sparse = layout_.delimiter == kSparse;
  const auto sort = [&](const Record& record) {
    if (layout_.IsAboveRows(record.line)) return absl::OkStatus();
    // Like an empty line, it keeps its place among the predictions.
    if (!keeps_all_rows_ && IsComment(record)) return sorter.Add({record.line});
    const bool is_surely_a_row = (keeps_all_rows_ || is_sparse) && !record.cells.empty();
    return is_surely_a_row ? sorter.AddRow(record) : sorter.Add(record);
  };
  KGP_RETURN_IF_ERROR(is_sparse
                          ? ReadSparse(*source_, pass, layout_, sort)
                          : ReadCsv(*source_, pass, {layout_.delimiter, layout_.first_line}, sort));
  return sorter.Finish();
}

}  // namespace kgp
