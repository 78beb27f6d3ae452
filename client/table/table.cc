#include "client/table/table.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "client/table/csv.h"
#include "common/base/text.h"
#include "common/data/limits.h"

namespace kgp {
namespace {

class TableBuilder {
 public:
  TableBuilder(const std::string& path, Use use, const ColumnChooser& choose)
      : path_(path), use_(use), choose_(choose) {}

  absl::Status Add(const Record& record) {
    if (std::ranges::all_of(record.cells, &std::string::empty)) {
      if (width_ > 0 && gap_line_ == 0) gap_line_ = record.line;
      return absl::OkStatus();
    }
    if (width_ == 0) return At(LineOf(path_, record.line), TakeHeader(record.cells));
    table_.first_gap_line = gap_line_;
    return TakeRow(record);
  }

  absl::StatusOr<Table> Finish() && {
    if (width_ == 0) return BadInput("{} is empty", Printable(path_));
    return std::move(table_);
  }

 private:
  absl::Status TakeHeader(const Header& header) {
    for (const std::string& name : header) {
      if (!IsUtf8(name) || name.find('\0') != std::string::npos) {
        return BadInput("this is not UTF-8 text. Save the table as CSV in UTF-8");
      }
    }
    KGP_ASSIGN_OR_RETURN(chosen_, choose_(header));
    width_ = header.size();
    for (const size_t index : chosen_) table_.names.push_back(header[index]);
    table_.columns.resize(chosen_.size());
    return absl::OkStatus();
  }

  absl::Status TakeRow(const Record& record) {
    if (record.cells.size() != width_) {
      return BadInput("{}: the row has {}, but the header has {}", LineOf(path_, record.line),
                      Counted(record.cells.size(), "cell"), width_);
    }
    if (table_.rows() * BytesPerRow(chosen_.size() - 1) > kMaxDatasetBytes) {
      return BadInput("{}: the rows so far are over the limit of {} MiB",
                      LineOf(path_, record.line), kMaxDatasetBytes >> 20);
    }
    for (size_t column = 0; column < chosen_.size(); ++column) {
      const std::string& cell = record.cells[chosen_[column]];
      const std::optional<double> number = ParseNumber(cell);
      if (!number) return BadCell(record.line, column, cell);
      table_.columns[column].push_back(*number);
    }
    table_.lines.push_back(record.line);
    return absl::OkStatus();
  }

  absl::Status BadCell(size_t line, size_t column, const std::string& cell) const {
    const bool is_optional = use_ == Use::kTraining && column + 1 < chosen_.size();
    return BadInput(
        "{}, column {}: {}. {}", LineOf(path_, line), Quoted(table_.names[column]),
        cell.empty() ? "the cell is empty, where a number is needed"
                     : Quoted(cell) + " is not a finite number",
        is_optional ? "Correct it, or leave the column out with --ignore" : "Correct it");
  }

  const std::string& path_;
  Use use_;
  const ColumnChooser& choose_;
  // Zero until the header is read.
  size_t width_ = 0;
  std::vector<size_t> chosen_;
  size_t gap_line_ = 0;
  Table table_;
};

}  // namespace

absl::StatusOr<Table> ReadTable(const std::string& path, Use use, const ColumnChooser& choose) {
  TableBuilder builder(path, use, choose);
  KGP_RETURN_IF_ERROR(ReadCsv(path, [&](const Record& record) { return builder.Add(record); }));
  return std::move(builder).Finish();
}

}  // namespace kgp
