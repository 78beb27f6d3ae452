#pragma once

#include <cstddef>
#include <vector>

#include "client/io/sample.h"

namespace kgp {

// Judges the first rows of a sample by what its later rows hold. The sample must outlive it.
class HeaderDetector {
 public:
  explicit HeaderDetector(const Sample& sample);

  // It has a value where values belong, and nothing else there.
  bool IsRow(const SampledRow& row) const;

  // A line such as "Year,2024,,," above a header is not the first row.
  bool IsFullRow(const SampledRow& row) const;

  // For a first row, as in "town,2019,2020": its numbers follow a pattern that the last row's do
  // not, or each lies far from the rest of its column.
  bool LooksLikeNames(const SampledRow& row) const;

  // Weaker signs: two numbers that count up, or whole ones beside a text that stands alone above
  // labels that repeat.
  bool MayBeNames(const SampledRow& row) const;

  // For a line that is no row: most of it is values, and not all are whole numbers.
  bool MayBeAFlawedRow(const SampledRow& row) const;

  // Where values belong, it has only missing ones.
  bool LacksAllValues(const SampledRow& row) const;

  // It has no value, and a unit such as kg where a value belongs.
  bool HoldsUnits(const SampledRow& row) const;

  bool StartsWithValue() const { return IsValue(kinds_.front()); }

  // Whether each row below the header starts with a name of its own, as pandas and R write them.
  // After a comma, any other number than the row's could be half of one with a decimal comma.
  bool HasRowNames(const SampledRow& header) const;

  // As ",0,1" does, from pandas.
  bool TopsAnIndex(const SampledRow& row) const;

  // Without the cells that a delimiter at the end of every line adds.
  size_t UsedWidth() const;

 private:
  std::vector<double> NumbersOf(const SampledRow& row) const;

  bool LiesFarOut(const SampledRow& row) const;

  const Sample& sample_;
  // The rows of the commonest width.
  std::vector<const SampledRow*> body_;
  std::vector<CellKind> kinds_;
};

}  // namespace kgp
