#include "client/output/progress.h"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

namespace kgp {
namespace {

constexpr size_t kBarWidth = 30;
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

// A search may stall before its last generation.
std::string Bar(const v1::RunStarted& run, uint32_t reported, double seconds) {
  const uint32_t done = std::max(reported, run.resumed_after());
  const uint32_t total = std::max({run.generations(), done, 1U});
  const std::string bar =
      fmt::format("[{:-<{}}] generation {}/{}", std::string(kBarWidth * done / total, '#'),
                  kBarWidth, done, total);
  if (done == run.resumed_after()) return bar + ", waiting for workers' results";
  double left = seconds * (total - done) / (done - run.resumed_after());
  if (run.time_limit() > 0) left = std::clamp(run.time_limit() - seconds, 0.0, left);
  return fmt::format("{}, up to {} left", bar, Duration(left));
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

std::vector<std::string> ProgressPanel(const v1::RunStarted& run,
                                       const v1::GenerationReport& report,
                                       std::chrono::duration<double> elapsed) {
  std::vector<std::string> lines = {Bar(run, report.generation(), elapsed.count())};
  if (report.islands().empty()) return lines;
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
