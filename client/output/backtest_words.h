#pragma once

#include <optional>
#include <string>

#include "kgp/v1/model.pb.h"

namespace kgp {

struct BacktestWords {
  std::string column;
  // ISO dates: of the first cut, and of the last training row.
  std::string cut;
  std::string end;
  // Which reported error holds for which new rows.
  std::string advice;
};

// Of the backtest with the greatest error. Absent if there was none.
std::optional<BacktestWords> BacktestInWords(const v1::Summary& summary, const v1::Schema& schema);

}  // namespace kgp
