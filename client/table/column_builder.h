#pragma once

#include <cstddef>
#include <string>
#include <unordered_map>

#include "client/table/table.h"

namespace kgp {

// A category gets a feature for each of at most this many labels.
inline constexpr size_t kMaxLabels = 32;

// Gathers one column's cells. Left to infer, it reads a column as categories only if no cell is a
// number, and the labels are few and mostly words. Anything in between is an error, never a guess.
class ColumnBuilder {
 public:
  ColumnBuilder(std::string name, Reading reading);

  const std::string& name() const { return column_.name; }

  // An error says what is wrong with the cell, and what to do.
  absl::Status Add(const std::string& cell);

  absl::StatusOr<TableColumn> Finish() &&;

 private:
  // All cells so far must be missing.
  void BecomeNumbers();
  absl::Status AddNumber(const std::string& cell);
  absl::Status AddTime(const std::string& cell);
  absl::Status AddLabel(const std::string& cell);
  absl::Status CheckLabelsAreWords() const;
  absl::Status NotANumber(const std::string& cell) const;
  std::string WaysOut() const;

  Reading reading_;
  // An inferred column counts as a category until its first cell that is not missing settles it.
  bool is_settled_;
  bool has_dates_ = false;
  TableColumn column_;
  std::unordered_map<std::string, size_t> places_;
};

}  // namespace kgp
