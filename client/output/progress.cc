#include "client/output/progress.h"

#include <algorithm>
#include <cmath>

#include <fmt/format.h>

#include "common/base/text.h"

namespace kgp {
namespace {

constexpr size_t kBarWidth = 16;
constexpr int kMostIslandsShown = 8;

const v1::IslandReport& Leader(const v1::GenerationReport& report) {
  return *std::ranges::min_element(report.islands(), {}, &v1::IslandReport::best_error);
}

std::string Duration(double seconds) {
  const auto whole = std::lround(std::ceil(seconds));
  if (whole < 60) return fmt::format("{} s", whole);
  if (whole < 3600) return fmt::format("{} min {} s", whole / 60, whole % 60);
  return fmt::format("{} h {} min", whole / 3600, whole % 3600 / 60);
}

std::string PhaseName(const std::string& phase) {
  if (phase == "search") return "searching";
  if (phase == "validate") return "validating the finalists";
  if (phase == "retune") return "tuning on all rows";
  return phase == "solve" ? "solving" : Printable(phase);
}

}  // namespace

std::string ProgressLine(const v1::RunStarted& run, const v1::GenerationReport& report) {
  const v1::IslandReport& leader = Leader(report);
  std::string line = fmt::format(
      "generation {}/{}: best NMSE {:.4g}, median {:.4g}, mean size {:.1f}", report.generation(),
      run.generations(), leader.best_error(), leader.median_error(), leader.mean_size());
  uint32_t immigrants = 0;
  for (const v1::IslandReport& island : report.islands()) immigrants += island.immigrants();
  return immigrants > 0 ? fmt::format("{}, {} migrated", line, immigrants) : line;
}

std::string ForecastLine(const v1::RunStarted& run) {
  constexpr double kLongSeconds = 30;
  const v1::RunForecast& forecast = run.forecast();
  if (forecast.core_seconds() < kLongSeconds) return "";
  std::string line = fmt::format(
      "Expect about {} of one core's time, and up to {} for a task. It can keep {} busy",
      Duration(forecast.core_seconds()), Mebibytes(forecast.task_bytes()),
      Counted(forecast.cores(), "core"));
  if (run.time_limit() == 0) return line;
  return fmt::format("{}, and will do less if it must, to end in {}", line,
                     Duration(run.time_limit()));
}

std::string PhaseLine(const v1::RunProgress& progress) {
  if (!progress.has_seconds_left()) return "waiting for workers' results";
  return fmt::format("{}: {:.0f}%, about {} left in all", PhaseName(progress.phase()),
                     std::floor(100 * progress.phase_fraction()),
                     Duration(progress.seconds_left()));
}

std::vector<std::string> ProgressPanel(const v1::RunStarted& run,
                                       const v1::GenerationReport& report,
                                       const v1::RunProgress& progress) {
  const auto filled =
      static_cast<size_t>(kBarWidth * std::fmin(std::fmax(progress.fraction(), 0), 1));
  std::vector<std::string> lines = {
      fmt::format("[{:-<{}}] {}", std::string(filled, '#'), kBarWidth, PhaseLine(progress))};
  if (report.islands().empty()) return lines;
  lines.push_back(fmt::format("generation {}/{}", report.generation(), run.generations()));
  lines.emplace_back("island   best NMSE      median   mean size   failed   immigrants");
  for (int index = 0; index < std::min(report.islands_size(), kMostIslandsShown); ++index) {
    const v1::IslandReport& island = report.islands(index);
    lines.push_back(fmt::format("{:>6}{:>12.4g}{:>12.4g}{:>12.1f}{:>9}{:>13}", index + 1,
                                island.best_error(), island.median_error(), island.mean_size(),
                                island.failures(), island.immigrants()));
  }
  if (report.islands_size() > kMostIslandsShown) {
    lines.push_back(fmt::format("and {} more", report.islands_size() - kMostIslandsShown));
  }
  lines.push_back("best: " + Leader(report).best_measure());
  return lines;
}

}  // namespace kgp
