// One row's contributions, ready to be written.
#pragma once

#include <cmath>
#include <string>
#include <vector>

#include "client/output/json_line.h"

namespace kgp {

struct Reason {
  std::string column;
  // The row's cell in it. Empty if the model does not read it.
  std::string cell;
  double contribution = 0;
  // As in "area is 120, which adds $4,000".
  std::string words;
};

struct RowReasons {
  // NaN if the row has no prediction.
  double base = NAN;
  double standard_error = 0;
  // For classes: the one whose log odds they add up to.
  std::string label;
  // In the table's order.
  std::vector<Reason> columns;

  // By falling size. None is zero.
  std::vector<Reason> Largest(size_t count) const;
};

// The keys base, contributions, contributions_error and, for classes, log_odds_of.
Json ContributionsJson(const RowReasons& reasons);

// A list of the largest.
Json ReasonsJson(const RowReasons& reasons, size_t count);

}  // namespace kgp
