#include "client/io/table_source.h"

#include <algorithm>
#include <utility>

#include <unistd.h>

#include "client/io/frame_source.h"
#include "client/io/frame_stream.h"
#include "client/io/inference.h"
#include "client/io/parquet.h"
#include "client/io/text_table.h"
#include "client/io/workbook.h"
#include "common/base/text.h"
#include "common/data/limits.h"

namespace kgp {

absl::StatusOr<std::unique_ptr<TableSource>> OpenTable(const std::string& path,
                                                       const FileOptions& options) {
  if (options.frame) return FrameSourceOf(options.frame, path, options);
  if (IsFramePath(path)) {
    KGP_ASSIGN_OR_RETURN(Frame frame, At(FileName(path), ReadFrame(STDIN_FILENO)));
    return FrameSourceOf(std::make_shared<const Frame>(std::move(frame)), path, options);
  }
  if (const bool is_parquet = IsParquet(path); is_parquet || IsWorkbook(path)) {
    KGP_ASSIGN_OR_RETURN(Frame frame, is_parquet ? ReadParquet(path) : ReadWorkbook(path, options));
    return FrameSourceOf(std::make_shared<const Frame>(std::move(frame)), path, options);
  }
  return OpenTextTable(path, options);
}

size_t RowsInPart(size_t columns) {
  constexpr size_t kCellsInPart = size_t{1} << 18;
  constexpr size_t kFewestRowsInPart = 1024;
  return std::max(kFewestRowsInPart, kCellsInPart / std::max<size_t>(columns, 1));
}

size_t RowsThatFitADataset(const std::vector<Choice>& choices, const FileOptions& options) {
  return kMaxDatasetBytes /
         BytesPerRow(std::max(choices.size(), options.precedent.features + 1) - 1);
}

absl::Status TooLargeADataset(const std::string& path, size_t line) {
  return BadInput("{}: the rows so far are over the limit of {} MiB", LineOf(path, line),
                  kMaxDatasetBytes >> 20);
}

absl::Status TooMuchLabelText(const std::string& path, size_t line) {
  return BadInput(
      "{}: the different labels so far are over the limit of {}. Name the columns of long texts "
      "in --ignore",
      LineOf(path, line), Mebibytes(kMaxLabelTextBytes));
}

Reading ReadingOfTargetCells(std::vector<std::string> cells, const ValueReader& reader) {
  std::ranges::sort(cells);
  cells.erase(std::ranges::unique(cells).begin(), cells.end());
  const Census census = TakeCensus(cells, reader);
  return census.texts > 0 && !AreFlawedValues(census, cells.size()) ? Reading::kClass
                                                                    : Reading::kTarget;
}

bool LacksTarget(const std::string& cell, const Choice& target, const ValueReader& reader) {
  if (target.reading == Reading::kClass) return reader.LacksLabel(cell, target.known.get());
  return target.reading == Reading::kTarget && reader.LacksValue(cell);
}

}  // namespace kgp
