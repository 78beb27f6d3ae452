#include "client/output/backtest_words.h"

#include <utility>

#include <absl/time/time.h>
#include <fmt/format.h>

#include "client/output/reporter.h"
#include "common/base/text.h"

namespace kgp {
namespace {

// A float holds a date of many years only to the minute or so.
std::string DayOf(double days) {
  return absl::FormatTime("%Y-%m-%d", absl::UnixEpoch() + absl::Hours(24 * days) + absl::Minutes(5),
                          absl::UTCTimeZone());
}

}  // namespace

std::optional<BacktestWords> BacktestInWords(const v1::Summary& summary, const v1::Schema& schema) {
  if (summary.backtests().empty()) return std::nullopt;
  const v1::Backtest& backtest = summary.backtests(0);
  if (backtest.cuts().empty() || std::cmp_greater_equal(backtest.feature(), schema.features_size()))
    return std::nullopt;
  BacktestWords words{schema.features(static_cast<int>(backtest.feature())).name(),
                      DayOf(backtest.cuts(0)), DayOf(backtest.end())};
  words.advice = fmt::format(
      "The {} error holds for new rows whose {} is up to {}. For a forecast past that, go by "
      "the later one: it is of {} after {}, predicted from earlier ones.",
      ErrorKindName(summary.error_kind()), Quoted(words.column), words.end,
      Counted(backtest.scored_rows(), "row"), words.cut);
  return words;
}

}  // namespace kgp
