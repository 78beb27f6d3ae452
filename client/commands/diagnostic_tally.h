#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "client/io/examples.h"
#include "client/output/console.h"
#include "common/model/predictor.h"

namespace kgp {

// Counts the rows whose predictions deserve less trust, over the parts of a file.
class DiagnosticTally {
 public:
  void Add(const Examples& examples, const Predictions& predictions);
  void Warn(const Predictor& predictor, Console& console) const;
  void Warn(Console& console, std::string_view why_no_answer = "") const;

 private:
  std::string path_;

  struct Count {
    size_t rows = 0;
    size_t first_line = 0;
  };

  struct LabelCount : Count {
    std::string column;
    std::vector<std::string> labels;
  };

  Count new_gaps_;
  std::vector<LabelCount> new_labels_;
  Count far_;
  Count unanswered_;
};

}  // namespace kgp
