#pragma once

#include <span>
#include <string>
#include <vector>

#include "client/io/column_builder.h"
#include "client/io/frame.h"

namespace kgp {

// The cells of one column of a frame. It refers to its arguments for as long as it lives.
class FrameCells {
 public:
  // `missing` has the user's spellings of a gap.
  FrameCells(const FrameColumn& column, std::span<const std::string> missing);

  const FrameColumn& column() const { return column_; }
  bool has_texts() const { return column_.kind >= FrameColumn::Kind::kStrings; }

  // Whether its texts show what it is, as a text file's do.
  bool IsOpenToReading() const;

  // NaN if the row has a gap, or one of those spellings as a number.
  double ValueAt(size_t row) const;
  // Empty for a gap. A number has the fewest digits that give it back, so 1.0 is "1".
  std::string TextAt(size_t row) const;

  // Gives a new builder these rows.
  absl::Status AddTo(ColumnBuilder& builder, Reading reading, std::span<const uint32_t> rows,
                     const std::vector<size_t>& lines) const;

 private:
  const FrameColumn& column_;
  std::vector<double> missing_numbers_;
};

}  // namespace kgp
