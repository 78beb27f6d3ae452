#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "client/io/csv.h"

namespace kgp {

// Tells the rows below a header from the lines that are none, and passes both on in the file's
// order. It holds back what may be the table's end: empty lines, totals and notes.
class LineSorter {
 public:
  // All must outlive it. `leave_out` may be null.
  LineSorter(const std::vector<std::string>& names, std::span<const std::string> known_labels,
             const RecordReader& take, const RecordReader& leave_out)
      : names_(names), known_labels_(known_labels), take_(take), leave_out_(leave_out) {}

  absl::Status Add(const Record& record);
  // Whatever it looks like.
  absl::Status AddRow(const Record& record);

  // Returns the line on which the totals and notes start, or zero.
  absl::StatusOr<size_t> Finish();

 private:
  enum class Kind : uint8_t { kEmpty, kHeader, kFooter };

  struct Held {
    Kind kind;
    Record record;
    // Empty lines in a run share an entry.
    size_t count = 1;
  };

  bool MayBeFooter(const Record& record) const;
  absl::Status Release(bool is_end);

  const std::vector<std::string>& names_;
  std::span<const std::string> known_labels_;
  const RecordReader& take_;
  const RecordReader& leave_out_;
  std::vector<Held> held_;
  size_t footer_lines_ = 0;
  // Once rows have followed a word such as Total, it is a label.
  std::set<std::string> labels_;
};

}  // namespace kgp
