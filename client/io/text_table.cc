#include "client/io/text_table.h"

#include <algorithm>
#include <set>
#include <utility>

#include "client/io/column_builder.h"
#include "common/data/limits.h"

namespace kgp {
namespace {

constexpr size_t kBytesInPart = size_t{16} << 20;

absl::StatusOr<Reading> ReadingOfTarget(Sheet& sheet, size_t column, const FileOptions& options) {
  const ValueReader reader(options, {});
  std::vector<std::string> cells;
  const auto add = [&](const Record& row) {
    if (!reader.LacksValue(row.cells[column]))
      cells.push_back(row.cells[column].substr(0, kMaxClassLabelBytes));
    return cells.size() < kCellsToJudgeATarget ? absl::OkStatus() : SeenEnough();
  };
  KGP_RETURN_IF_ERROR(sheet.ForEachRow(Pass::kMoreFollow, add).status());
  return ReadingOfTargetCells(std::move(cells), reader);
}

// Rows with no target are left out as they come, so the first labels decide whether NA is one.
absl::Status JudgeNaInTarget(Sheet& sheet, const FileOptions& options, Choice& target) {
  constexpr size_t kJudgedRows = 10'000;
  const ValueReader reader(options, {});
  std::set<std::string> labels;
  size_t rows = 0;
  const auto add = [&](const Record& row) {
    if (reader.LacksLabel(row.cells[target.column])) return absl::OkStatus();
    labels.insert(row.cells[target.column].substr(0, kMaxClassLabelBytes));
    return ++rows < kJudgedRows ? absl::OkStatus() : SeenEnough();
  };
  KGP_RETURN_IF_ERROR(sheet.ForEachRow(Pass::kMoreFollow, add).status());
  target.known = NaAsClass(std::vector(labels.begin(), labels.end()));
  return absl::OkStatus();
}

void HeedNominalColumns(const Layout& layout, std::vector<Choice>& choices) {
  for (Choice& choice : choices) {
    if (!std::ranges::binary_search(layout.nominal_columns, choice.column)) continue;
    if (choice.reading == Reading::kAnyTarget) choice.reading = Reading::kClass;
    if (choice.reading == Reading::kInferred || choice.reading == Reading::kWanted)
      choice.reading = Reading::kCategory;
  }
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
    return lines_.size() + left_out_.size() >= RowsInPart(choices_.size()) ||
           label_bytes_ + left_out_bytes_ >= kBytesInPart;
  }

  absl::Status Add(const Record& row) {
    if (lines_.size() > room_) return TooLargeADataset(path_, row.line);
    if (HasWeight(row) && ++counted_ > most_rows_) return TooManyRows(path_, row.line, most_rows_);
    label_bytes_ = 0;
    for (size_t index = 0; index < choices_.size(); ++index) {
      KGP_RETURN_IF_ERROR(columns_[index].Add(row.cells[choices_[index].column], row.line));
      label_bytes_ += columns_[index].label_bytes();
    }
    lines_.push_back(row.line);
    return label_bytes_ <= kMaxLabelTextBytes ? absl::OkStatus()
                                              : TooMuchLabelText(path_, row.line);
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

class TextTable : public TableSource {
 public:
  TextTable(Sheet sheet, const FileOptions& options)
      : sheet_(std::move(sheet)), options_(options) {}

  const Layout& layout() const override { return sheet_.layout(); }

  absl::StatusOr<FileFacts> Read(std::vector<Choice> choices, Portion portion,
                                 const TableConsumer& consume) override {
    FileFacts facts{layout()};
    HeedNominalColumns(layout(), choices);
    if (!choices.empty() && choices.back().reading == Reading::kAnyTarget) {
      KGP_ASSIGN_OR_RETURN(choices.back().reading,
                           ReadingOfTarget(sheet_, choices.back().column, options_));
    }
    if (!choices.empty() && choices.back().reading == Reading::kClass && !choices.back().known)
      KGP_RETURN_IF_ERROR(JudgeNaInTarget(sheet_, options_, choices.back()));
    const bool is_in_parts = portion == Portion::kInParts;
    const size_t most_rows =
        is_in_parts ? SIZE_MAX
                    : std::min(RowsThatFitADataset(choices, options_), options_.most_rows) + 1;
    KGP_ASSIGN_OR_RETURN(facts.notation, FindNotation(sheet_, choices, options_, most_rows));
    const ValueReader reader(options_, facts.notation);

    TableBuilder builder(sheet_.path(), choices, options_, reader);
    const auto make_room = [&] {
      return is_in_parts && builder.IsFull() ? builder.PassOn(consume) : absl::OkStatus();
    };
    const auto add = [&](const Record& row) {
      if (!choices.empty() &&
          LacksTarget(row.cells[choices.back().column], choices.back(), reader)) {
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
                         sheet_.ForEachRow(Pass::kLast, add, is_in_parts ? leave_out : nullptr));
    KGP_RETURN_IF_ERROR(builder.PassOn(consume));
    return facts;
  }

 private:
  Sheet sheet_;
  const FileOptions& options_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<TableSource>> OpenTextTable(const std::string& path,
                                                           const FileOptions& options) {
  KGP_ASSIGN_OR_RETURN(Sheet sheet, Sheet::Open(path, options));
  return std::make_unique<TextTable>(std::move(sheet), options);
}

}  // namespace kgp
