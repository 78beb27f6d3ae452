#pragma once

#include <cmath>
#include <optional>
#include <string>
#include <string_view>

#include "client/io/columns.h"
#include "client/io/notation.h"
#include "client/io/numbers.h"
#include "common/data/column.h"

namespace kgp {

// Turns a file's cells into numbers. An error says what is wrong with the cell, and what to do.
class ValueReader {
 public:
  // The options must outlive it.
  ValueReader(const FileOptions& options, const Notation& notation)
      : options_(options), notation_(notation) {}

  // Among labels, and among numbers or dates.
  bool LacksLabel(std::string_view cell, const KnownLabels* known = nullptr) const;
  bool LacksValue(std::string_view cell) const;

  // Whether the user said that it is missing.
  bool IsNamedMissing(std::string_view cell) const;

  // What the cell would be under any notation. Absent for a text.
  static std::optional<ValueForm> FormOf(std::string_view cell);

  // Whether Read gives whatever ParseNumber does.
  bool TakesPlainNumbers(const ValueForm& column) const {
    return notation_.decimal_mark == '.' && options_.missing.empty() && column.unit.empty() &&
           column.form != v1::Column::FORM_DATE;
  }

  // NaN if it is missing. A percentage becomes a fraction. NotFound if it is no value at all.
  absl::StatusOr<double> Read(std::string_view cell, ValueForm& column) const;

 private:
  absl::StatusOr<Amount> AmountOf(std::string_view cell) const;
  absl::StatusOr<double> InUnit(std::string_view cell, const Amount& amount,
                                std::string& unit) const;
  absl::StatusOr<double> SecondsOf(std::string_view cell, ValueForm& column) const;
  absl::StatusOr<double> DateOf(std::string_view cell) const;

  const FileOptions& options_;
  Notation notation_;
};

}  // namespace kgp
