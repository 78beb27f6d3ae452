#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <unordered_map>
#include <vector>

#include "client/io/table.h"
#include "client/io/value_reader.h"

namespace kgp {

// Gathers one column's cells. Unless a model says what they are, it keeps them as labels until they
// are too many for a category or the column ends, and judges them together. A mix of numbers and
// texts is an error, never a guess. Errors name the file, the line and the column.
class ColumnBuilder {
 public:
  // The path and the reader must outlive it.
  ColumnBuilder(const Choice& choice, const std::string& path, const ValueReader& reader);

  absl::Status Add(const std::string& cell, size_t line);

  // For a column of a typed source, before its first cell. False if values of this form do not suit
  // its reading, and it then takes them as texts, to make labels or an error of them.
  bool ExpectValues(const ValueForm& form);
  // After that: one that needs no check. Any other goes to `Add` as text.
  void AddValue(double value) { column_.values.push_back(value); }
  // For a typed source's texts: they are labels, unless the reading says otherwise.
  void ExpectLabels();

  // What it keeps of the labels since the last Take.
  size_t label_bytes() const { return label_bytes_; }

  // The cells since the last call. Only a column whose reading was fixed can go on after one.
  absl::StatusOr<TableColumn> Take();

 private:
  bool IsInferred() const { return reading_ == Reading::kInferred || reading_ == Reading::kWanted; }

  bool LacksLabel(const std::string& cell) const;
  absl::Status SettleLabels();
  absl::Status AddLabel(const std::string& label, size_t line);
  absl::StatusOr<double> ValueOf(const std::string& cell, size_t line);
  absl::Status Settle();
  absl::Status BecomeValues(const ValueForm& form);
  void BecomeUnused(std::string reason);
  void JudgeWhole();
  absl::Status Fault(size_t line, const absl::Status& cause) const;

  const std::string& path_;
  const ValueReader& reader_;
  Reading reading_;
  std::shared_ptr<const KnownLabels> known_;
  bool takes_codes_;
  bool is_settled_;
  // Whether the column's values are places among its labels.
  bool has_labels_;
  // Whether a plain number needs no further look, which saves most of the time.
  bool takes_plain_numbers_ = false;
  // Of the first row.
  size_t first_line_ = 0;
  size_t label_bytes_ = 0;
  TableColumn column_;
  std::unordered_map<std::string, size_t> places_;
  // Of each label's first cell.
  std::vector<size_t> first_lines_;
};

}  // namespace kgp
