// A table in any format, as a source of typed columns.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "client/io/table.h"
#include "client/io/value_reader.h"

namespace kgp {

// It refers to the path and the options for as long as it lives.
class TableSource {
 public:
  TableSource() = default;
  TableSource(const TableSource&) = delete;
  TableSource& operator=(const TableSource&) = delete;
  virtual ~TableSource() = default;

  virtual const Layout& layout() const = 0;

  // As ReadTable. It may be called once.
  virtual absl::StatusOr<FileFacts> Read(std::vector<Choice> choices, Portion portion,
                                         const TableConsumer& consume) = 0;
};

// Knows a file's format by its content.
absl::StatusOr<std::unique_ptr<TableSource>> OpenTable(const std::string& path,
                                                       const FileOptions& options);

// What the sources share.

size_t RowsInPart(size_t columns);

// A model's categories have more features than columns.
size_t RowsThatFitADataset(const std::vector<Choice>& choices, const FileOptions& options);
absl::Status TooLargeADataset(const std::string& path, size_t line);
absl::Status TooMuchLabelText(const std::string& path, size_t line);

// For kAnyTarget: kClass or kTarget, by the first cells that are not missing.
inline constexpr size_t kCellsToJudgeATarget = 1000;
Reading ReadingOfTargetCells(std::vector<std::string> cells, const ValueReader& reader);

// Whether a row with this cell is left out.
bool LacksTarget(const std::string& cell, const Choice& target, const ValueReader& reader);

}  // namespace kgp
