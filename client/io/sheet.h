#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "client/io/csv.h"
#include "client/io/layout.h"

namespace kgp {

// The rows of the table in a file.
class Sheet {
 public:
  static absl::StatusOr<Sheet> Open(const std::string& path, const FileOptions& options);

  const std::string& path() const { return source_->path(); }
  const Layout& layout() const { return layout_; }

  // Each row has at least a cell for each column. Comments are skipped. Empty lines, repeats of the
  // header, and totals and notes at the end are no rows. Those go to `leave_out` in their turn, up
  // to the last line with content. Returns the line on which the totals and notes start, or zero.
  absl::StatusOr<size_t> ForEachRow(Pass pass, const RecordReader& consume,
                                    const RecordReader& leave_out = nullptr);

 private:
  absl::Status CheckWidth(const Record& record) const;
  bool IsComment(const Record& record) const;

  std::unique_ptr<TextSource> source_;
  Layout layout_;
  bool keeps_all_rows_ = false;
  std::vector<std::string> known_labels_;
};

}  // namespace kgp
