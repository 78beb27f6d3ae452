#include "client/io/frame_source.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "client/io/frame_cells.h"
#include "common/base/text.h"
#include "common/data/diagnostic.h"
#include "common/data/limits.h"
#include "common/data/rows.h"

namespace kgp {
namespace {

class FrameSource : public TableSource {
 public:
  FrameSource(std::shared_ptr<const Frame> frame, const std::string& path,
              const FileOptions& options)
      : frame_(std::move(frame)), path_(path), options_(options) {}

  const Layout& layout() const override { return frame_->layout; }

  absl::StatusOr<FileFacts> Read(std::vector<Choice> choices, Portion portion,
                                 const TableConsumer& consume) override {
    KGP_RETURN_IF_ERROR(CheckKinds(choices));
    if (!choices.empty() && choices.back().reading == Reading::kAnyTarget)
      choices.back().reading = ReadingOfTarget(CellsOf(choices.back()));
    if (!choices.empty() && choices.back().reading == Reading::kClass && !choices.back().known)
      choices.back().known = NaAsClass(frame_->columns[choices.back().column].texts);
    FileFacts facts{
        .layout = layout(), .footer_line = frame_->footer_line, .description = frame_->description};
    KGP_ASSIGN_OR_RETURN(facts.notation, NotationOfTexts(choices));
    const ValueReader reader(options_, facts.notation);

    std::vector<uint32_t> rows = IndicesIn({0, frame_->lines.size()});
    if (!choices.empty())
      facts.rows_without_target = EraseWithoutTarget(choices.back(), reader, rows);
    const bool is_whole = portion == Portion::kWhole;
    if (is_whole) KGP_RETURN_IF_ERROR(CheckRowCount(choices, rows));
    std::span<const size_t> left_out = is_whole ? std::span<const size_t>() : frame_->left_out;
    const size_t texts = std::ranges::count(choices, Reading::kText, &Choice::reading);
    std::span<const uint32_t> rest = rows;
    do {
      const auto some =
          rest.first(is_whole ? rest.size() : std::min(rest.size(), RowsInPart(choices.size())));
      rest = rest.subspan(some.size());
      KGP_ASSIGN_OR_RETURN(Table table, TableOf(choices, some, reader));
      for (; !left_out.empty() && (rest.empty() || left_out.front() < frame_->lines[rest.front()]);
           left_out = left_out.subspan(1))
        table.left_out.push_back({left_out.front(), std::vector<std::string>(texts)});
      KGP_RETURN_IF_ERROR(consume(std::move(table)));
    } while (!rest.empty());
    return facts;
  }

 private:
  FrameCells CellsOf(const Choice& choice) const {
    return {frame_->columns[choice.column],
            choice.reading == Reading::kText ? std::span<const std::string>() : options_.missing};
  }

  absl::Status CheckKinds(const std::vector<Choice>& choices) const {
    for (const Choice& choice : choices) {
      const FrameColumn& column = frame_->columns[choice.column];
      if (column.kind != FrameColumn::Kind::kOther || choice.reading == Reading::kUnused) continue;
      const std::string fault =
          column.fault.empty()
              ? fmt::format("kgp has no use for its type, {}. Convert it, or name it in --ignore",
                            Printable(column.texts.front()))
              : column.fault + ", or name the column in --ignore";
      return WithPlace(BadInput("{}, column {}: {}", FileName(path_), Quoted(choice.name), fault),
                       {.file = FileName(path_), .column = choice.name});
    }
    return absl::OkStatus();
  }

  Reading ReadingOfTarget(const FrameCells& cells) const {
    if (!cells.IsOpenToReading()) {
      const bool has_labels =
          cells.has_texts() || cells.column().kind == FrameColumn::Kind::kBooleans;
      return has_labels ? Reading::kClass : Reading::kTarget;
    }
    const ValueReader reader(options_, {});
    std::vector<std::string> some;
    for (size_t row = 0; row < frame_->lines.size() && some.size() < kCellsToJudgeATarget; ++row) {
      if (std::string text = cells.TextAt(row); !reader.LacksValue(text))
        some.push_back(std::move(text));
    }
    return ReadingOfTargetCells(std::move(some), reader);
  }

  // Of the texts that may be read as values. Each counts once.
  absl::StatusOr<Notation> NotationOfTexts(const std::vector<Choice>& choices) const {
    std::vector<Choice> open;
    size_t most_texts = 0;
    for (const Choice& choice : choices) {
      const FrameCells cells = CellsOf(choice);
      const bool is_inferred =
          choice.reading == Reading::kInferred || choice.reading == Reading::kWanted;
      if (!cells.has_texts() || !HoldsValues(choice.reading) ||
          (is_inferred && !cells.IsOpenToReading()))
        continue;
      open.push_back(choice);
      most_texts = std::max(most_texts, cells.column().texts.size());
    }
    return FindNotation(layout(), open, options_, [&](const RecordReader& survey) {
      Record record{.cells = std::vector<std::string>(frame_->columns.size())};
      for (size_t place = 0; place < most_texts; ++place) {
        for (const Choice& choice : open) {
          const std::vector<std::string>& texts = frame_->columns[choice.column].texts;
          record.cells[choice.column] = place < texts.size() ? texts[place] : "";
        }
        if (!survey(record).ok()) break;
      }
      return absl::OkStatus();
    });
  }

  size_t EraseWithoutTarget(const Choice& last, const ValueReader& reader,
                            std::vector<uint32_t>& rows) const {
    if (last.reading != Reading::kTarget && last.reading != Reading::kClass) return 0;
    const FrameCells cells = CellsOf(last);
    return std::erase_if(rows, [&](uint32_t row) {
      return cells.has_texts() ? LacksTarget(cells.TextAt(row), last, reader)
                               : std::isnan(cells.ValueAt(row));
    });
  }

  absl::Status CheckRowCount(const std::vector<Choice>& choices,
                             const std::vector<uint32_t>& rows) const {
    if (const size_t room = RowsThatFitADataset(choices, options_); rows.size() > room)
      return TooLargeADataset(path_, frame_->lines[rows[room]]);
    const auto weight = std::ranges::find(choices, Reading::kWeight, &Choice::reading);
    size_t counted = 0;
    for (const uint32_t row : rows) {
      const bool has_weight = weight == choices.end() || CellsOf(*weight).has_texts() ||
                              frame_->columns[weight->column].values[row] != 0;
      if (has_weight && ++counted > options_.most_rows)
        return TooManyRows(path_, frame_->lines[row], options_.most_rows);
    }
    return absl::OkStatus();
  }

  absl::StatusOr<Table> TableOf(const std::vector<Choice>& choices, std::span<const uint32_t> rows,
                                const ValueReader& reader) const {
    Table table{.lines = Gather(frame_->lines, rows)};
    size_t label_bytes = 0;
    for (const Choice& choice : choices) {
      ColumnBuilder builder(choice, path_, reader);
      if (choice.reading != Reading::kUnused)
        KGP_RETURN_IF_ERROR(CellsOf(choice).AddTo(builder, choice.reading, rows, frame_->lines));
      label_bytes += builder.label_bytes();
      if (label_bytes > kMaxLabelTextBytes) return TooMuchLabelText(path_, table.lines.back());
      KGP_ASSIGN_OR_RETURN(table.columns.emplace_back(), builder.Take());
    }
    return table;
  }

  std::shared_ptr<const Frame> frame_;
  const std::string& path_;
  const FileOptions& options_;
};

}  // namespace

std::unique_ptr<TableSource> FrameSourceOf(std::shared_ptr<const Frame> frame,
                                           const std::string& path, const FileOptions& options) {
  return std::make_unique<FrameSource>(std::move(frame), path, options);
}

}  // namespace kgp
