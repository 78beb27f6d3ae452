#include "client/table/table.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "client/table/column_builder.h"
#include "client/table/inference.h"
#include "common/data/limits.h"
#include "common/data/rows.h"

namespace kgp {
namespace {

constexpr size_t kCellsInPart = size_t{1} << 18;
constexpr size_t kFewestRowsInPart = 1024;

size_t MostRows(const std::vector<Choice>& choices) {
  return kMaxDatasetBytes / BytesPerRow(choices.size() - 1);
}

// Judges by the first rows that have one.
absl::StatusOr<Reading> ReadingOfTarget(Sheet& sheet, size_t column, const FileOptions& options) {
  constexpr size_t kJudgedRows = 1000;
  const ValueReader reader(options, {});
  std::set<std::string> different;
  size_t rows = 0;
  const auto add = [&](const Record& row) {
    if (reader.LacksValue(row.cells[column])) return absl::OkStatus();
    different.insert(row.cells[column]);
    return ++rows < kJudgedRows ? absl::OkStatus() : SeenEnough();
  };
  KGP_RETURN_IF_ERROR(sheet.ForEachRow(Pass::kMoreFollow, add).status());
  const Census census = TakeCensus(std::vector(different.begin(), different.end()), reader);
  return census.texts > 0 && !AreFlawedValues(census, different.size()) ? Reading::kClass
                                                                        : Reading::kTarget;
}

bool LacksTarget(const Record& row, const Choice& last, const ValueReader& reader) {
  if (last.reading == Reading::kClass) return reader.LacksLabel(row.cells[last.column]);
  return last.reading == Reading::kTarget && reader.LacksValue(row.cells[last.column]);
}

class TableBuilder {
 public:
  TableBuilder(const std::string& path, const std::vector<Choice>& choices,
               const ValueReader& reader)
      : path_(path), choices_(choices) {
    for (const Choice& choice : choices) columns_.emplace_back(choice, path, reader);
  }

  size_t rows() const { return lines_.size(); }

  absl::Status Add(const Record& row) {
    if (rows() > MostRows(choices_)) {
      return BadInput("{}: the rows so far are over the limit of {} MiB", LineOf(path_, row.line),
                      kMaxDatasetBytes >> 20);
    }
    for (size_t index = 0; index < choices_.size(); ++index)
      KGP_RETURN_IF_ERROR(columns_[index].Add(row.cells[choices_[index].column], row.line));
    lines_.push_back(row.line);
    return absl::OkStatus();
  }

  absl::Status PassOn(const TableConsumer& consume) {
    Table table{.lines = std::exchange(lines_, {})};
    for (ColumnBuilder& column : columns_) {
      KGP_ASSIGN_OR_RETURN(table.columns.emplace_back(), column.Take());
    }
    return consume(std::move(table));
  }

 private:
  const std::string& path_;
  const std::vector<Choice>& choices_;
  std::vector<ColumnBuilder> columns_;
  std::vector<size_t> lines_;
};

}  // namespace

size_t TableColumn::Missing() const {
  return std::ranges::count_if(values, [this](double value) {
    return labels.empty() ? std::isnan(value) : labels[static_cast<size_t>(value)].empty();
  });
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
  KGP_ASSIGN_OR_RETURN(Sheet sheet, Sheet::Open(path, options));
  FileFacts facts{sheet.layout()};
  KGP_ASSIGN_OR_RETURN(std::vector<Choice> choices,
                       At(LineOf(path, facts.layout.first_line), choose(facts.layout)));
  if (Choice& last = choices.back(); last.reading == Reading::kAnyTarget) {
    KGP_ASSIGN_OR_RETURN(last.reading, ReadingOfTarget(sheet, last.column, options));
  }
  KGP_ASSIGN_OR_RETURN(facts.notation,
                       FindNotation(sheet, choices, options,
                                    portion == Portion::kWhole ? MostRows(choices) + 1 : SIZE_MAX));

  const ValueReader reader(options, facts.notation);
  TableBuilder builder(path, choices, reader);
  const size_t part_rows = std::max(kFewestRowsInPart, kCellsInPart / choices.size());
  const auto add = [&](const Record& row) {
    if (LacksTarget(row, choices.back(), reader)) {
      ++facts.rows_without_target;
      return absl::OkStatus();
    }
    if (portion == Portion::kInParts && builder.rows() == part_rows)
      KGP_RETURN_IF_ERROR(builder.PassOn(consume));
    return builder.Add(row);
  };
  KGP_ASSIGN_OR_RETURN(facts.skipped, sheet.ForEachRow(Pass::kLast, add));
  KGP_RETURN_IF_ERROR(builder.PassOn(consume));
  return facts;
}

}  // namespace kgp
