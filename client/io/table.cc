#include "client/io/table.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "client/io/column_builder.h"
#include "client/io/inference.h"
#include "common/base/text.h"
#include "common/data/limits.h"
#include "common/data/rows.h"

namespace kgp {
namespace {

constexpr size_t kCellsInPart = size_t{1} << 18;
constexpr size_t kFewestRowsInPart = 1024;
constexpr size_t kBytesInPart = size_t{16} << 20;

// A model's categories have more features than columns.
size_t RowsThatFitADataset(const std::vector<Choice>& choices, const FileOptions& options) {
  return kMaxDatasetBytes /
         BytesPerRow(std::max(choices.size(), options.precedent.features + 1) - 1);
}

// Judges by the first rows that have one.
absl::StatusOr<Reading> ReadingOfTarget(Sheet& sheet, size_t column, const FileOptions& options) {
  constexpr size_t kJudgedRows = 1000;
  const ValueReader reader(options, {});
  std::set<std::string> different;
  size_t rows = 0;
  const auto add = [&](const Record& row) {
    if (reader.LacksValue(row.cells[column])) return absl::OkStatus();
    different.insert(row.cells[column].substr(0, kMaxClassLabelBytes));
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
               const FileOptions& options, const ValueReader& reader)
      : path_(path),
        choices_(choices),
        most_rows_(options.most_rows),
        room_(RowsThatFitADataset(choices, options)) {
    for (const Choice& choice : choices) columns_.emplace_back(choice, path, reader);
  }

  // Whether it holds enough to be a part.
  bool IsFull() const {
    return lines_.size() + left_out_.size() >=
               std::max(kFewestRowsInPart, kCellsInPart / std::max<size_t>(choices_.size(), 1)) ||
           label_bytes_ + left_out_bytes_ >= kBytesInPart;
  }

  absl::Status Add(const Record& row) {
    if (lines_.size() > room_) {
      return BadInput("{}: the rows so far are over the limit of {} MiB", LineOf(path_, row.line),
                      kMaxDatasetBytes >> 20);
    }
    if (HasWeight(row) && ++counted_ > most_rows_) return TooManyRows(path_, row.line, most_rows_);
    label_bytes_ = 0;
    for (size_t index = 0; index < choices_.size(); ++index) {
      KGP_RETURN_IF_ERROR(columns_[index].Add(row.cells[choices_[index].column], row.line));
      label_bytes_ += columns_[index].label_bytes();
    }
    lines_.push_back(row.line);
    if (label_bytes_ <= kMaxLabelTextBytes) return absl::OkStatus();
    return BadInput(
        "{}: the different labels so far are over the limit of {}. Name the columns of long texts "
        "in --ignore",
        LineOf(path_, row.line), Mebibytes(kMaxLabelTextBytes));
  }

  void LeaveOut(const Record& record) {
    LeftOutLine& line = left_out_.emplace_back(LeftOutLine{record.line});
    for (const Choice& choice : choices_) {
      if (choice.reading != Reading::kText) continue;
      line.cells.push_back(choice.column < record.cells.size() ? record.cells[choice.column] : "");
      left_out_bytes_ += line.cells.back().size();
    }
  }

  absl::Status PassOn(const TableConsumer& consume) {
    Table table{.lines = std::exchange(lines_, {}), .left_out = std::exchange(left_out_, {})};
    label_bytes_ = left_out_bytes_ = 0;
    for (ColumnBuilder& column : columns_) {
      KGP_ASSIGN_OR_RETURN(table.columns.emplace_back(), column.Take());
    }
    return consume(std::move(table));
  }

 private:
  bool HasWeight(const Record& row) const {
    const auto weight = std::ranges::find(choices_, Reading::kWeight, &Choice::reading);
    return weight == choices_.end() ||
           row.cells[weight->column].find_first_of("123456789") != std::string::npos;
  }

  const std::string& path_;
  const std::vector<Choice>& choices_;
  const size_t most_rows_;
  const size_t room_;
  size_t counted_ = 0;
  size_t label_bytes_ = 0;
  size_t left_out_bytes_ = 0;
  std::vector<LeftOutLine> left_out_;
  std::vector<ColumnBuilder> columns_;
  std::vector<size_t> lines_;
};

}  // namespace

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
  KGP_ASSIGN_OR_RETURN(Sheet sheet, Sheet::Open(path, options));
  FileFacts facts{sheet.layout()};
  KGP_ASSIGN_OR_RETURN(std::vector<Choice> choices,
                       At(LineOf(path, facts.layout.first_line), choose(facts.layout)));
  // A constant model reads no column.
  if (!choices.empty() && choices.back().reading == Reading::kAnyTarget) {
    KGP_ASSIGN_OR_RETURN(choices.back().reading,
                         ReadingOfTarget(sheet, choices.back().column, options));
  }
  const bool is_in_parts = portion == Portion::kInParts;
  const size_t most_rows =
      is_in_parts ? SIZE_MAX
                  : std::min(RowsThatFitADataset(choices, options), options.most_rows) + 1;
  KGP_ASSIGN_OR_RETURN(facts.notation, FindNotation(sheet, choices, options, most_rows));
  const ValueReader reader(options, facts.notation);

  TableBuilder builder(path, choices, options, reader);
  const auto make_room = [&] {
    return is_in_parts && builder.IsFull() ? builder.PassOn(consume) : absl::OkStatus();
  };
  const auto add = [&](const Record& row) {
    if (!choices.empty() && LacksTarget(row, choices.back(), reader)) {
      ++facts.rows_without_target;
      return absl::OkStatus();
    }
    KGP_RETURN_IF_ERROR(make_room());
    return builder.Add(row);
  };
  const RecordReader leave_out = [&](const Record& record) {
    KGP_RETURN_IF_ERROR(make_room());
    builder.LeaveOut(record);
    return absl::OkStatus();
  };
  KGP_ASSIGN_OR_RETURN(facts.footer_line,
                       sheet.ForEachRow(Pass::kLast, add, is_in_parts ? leave_out : nullptr));
  KGP_RETURN_IF_ERROR(builder.PassOn(consume));
  return facts;
}

}  // namespace kgp
