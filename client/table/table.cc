#include "client/table/table.h"

#include <algorithm>
#include <utility>

#include "client/table/column_builder.h"
#include "client/table/csv.h"
#include "common/base/text.h"
#include "common/data/limits.h"
#include "common/data/rows.h"

namespace kgp {
namespace {

class TableBuilder {
 public:
  TableBuilder(const std::string& path, const ColumnChooser& choose)
      : path_(path), choose_(choose) {}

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
    for (ColumnBuilder& builder : columns_) {
      const std::string place =
          fmt::format("{}, column {}", Printable(path_), Quoted(builder.name()));
      absl::StatusOr<TableColumn> column = std::move(builder).Finish();
      if (!column.ok()) return At(place, column.status());
      table_.columns.push_back(*std::move(column));
    }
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
    for (const Choice& choice : chosen_)
      columns_.emplace_back(header[choice.column], choice.reading);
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
      const absl::Status status = columns_[column].Add(record.cells[chosen_[column].column]);
      if (!status.ok()) {
        return At(fmt::format("{}, column {}", LineOf(path_, record.line),
                              Quoted(columns_[column].name())),
                  status);
      }
    }
    table_.lines.push_back(record.line);
    return absl::OkStatus();
  }

  const std::string& path_;

  const ColumnChooser& choose_;
  // Zero until the header is read.
  size_t width_ = 0;
  std::vector<Choice> chosen_;
  std::vector<ColumnBuilder> columns_;
  size_t gap_line_ = 0;
  Table table_;
};

}  // namespace

const TableColumn* Table::Find(Reading reading) const {
  const auto found = std::ranges::find(columns, reading, &TableColumn::reading);
  return found == columns.end() ? nullptr : &*found;
}

Table SelectRows(const Table& table, const std::vector<uint32_t>& rows) {
  Table selected{.lines = Gather(table.lines, rows)};
  for (const TableColumn& column : table.columns) {
    selected.columns.push_back(
        {column.name, column.reading, Gather(column.values, rows), column.labels});
  }
  return selected;
}

absl::StatusOr<Table> ReadTable(const std::string& path, const ColumnChooser& choose) {
  TableBuilder builder(path, choose);
  KGP_RETURN_IF_ERROR(ReadCsv(path, [&](const Record& record) { return builder.Add(record); }));
  return std::move(builder).Finish();
}

}  // namespace kgp
