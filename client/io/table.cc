#include "client/io/table.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/io/table_source.h"
#include "common/data/rows.h"

namespace kgp {
size_t TableColumn::Missing() const {
  return std::ranges::count_if(values, [this](double value) {
    return labels.empty() ? std::isnan(value) : labels[static_cast<size_t>(value)].empty();
  });
}

TypedColumn TableColumn::Typed() const {
  ColumnType type = form.form == v1::Column::FORM_DATE ? ColumnType::kTime : ColumnType::kNumber;
  if (reading == Reading::kCategory) type = ColumnType::kCategory;
  return {name, type, values, labels, form.form, form.unit};
}

std::vector<TypedColumn> Table::TypedColumns() const {
  std::vector<TypedColumn> typed;
  for (const TableColumn& column : columns) {
    if (column.reading == Reading::kNumber || column.reading == Reading::kCategory ||
        column.reading == Reading::kTime)
      typed.push_back(column.Typed());
  }
  return typed;
}

const TableColumn* Table::Find(Reading reading) const {
  const auto found = std::ranges::find(columns, reading, &TableColumn::reading);
  return found == columns.end() ? nullptr : &*found;
}

Table SelectRows(const Table& table, const std::vector<uint32_t>& rows) {
  Table selected{.lines = Gather(table.lines, rows)};
  for (const TableColumn& column : table.columns) {
    selected.columns.push_back({column.name, column.reading, Gather(column.values, rows),
                                column.labels, column.form, column.reason});
  }
  return selected;
}

absl::StatusOr<Table> ReadWhole(const std::string& path, const FileOptions& options,
                                const ColumnChooser& choose, FileFacts& facts) {
  Table whole;
  const auto keep = [&whole](Table table) {
    whole = std::move(table);
    return absl::OkStatus();
  };
  KGP_ASSIGN_OR_RETURN(facts, ReadTable(path, options, choose, Portion::kWhole, keep));
  return whole;
}

absl::StatusOr<FileFacts> ReadTable(const std::string& path, const FileOptions& options,
                                    const ColumnChooser& choose, Portion portion,
                                    const TableConsumer& consume) {
  KGP_ASSIGN_OR_RETURN(const std::unique_ptr<TableSource> source, OpenTable(path, options));
  KGP_ASSIGN_OR_RETURN(std::vector<Choice> choices,
                       At(LineOf(path, source->layout().first_line), choose(source->layout())));
  return source->Read(std::move(choices), portion, consume);
}

}  // namespace kgp
