#include "common/model/explanation/interactions.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "common/model/explanation/hybrids.h"

namespace kgp {

std::vector<Interaction> InteractionsOf(const Predictor& predictor,
                                        std::span<const Importance> importances) {
  constexpr size_t kMostColumns = 8;
  constexpr size_t kProbes = 100;
  constexpr double kLeastStrength = 0.05;
  const size_t columns = std::min(kMostColumns, importances.size());
  const Rows probes = ProbesOf(predictor, kProbes);

  // For each probe: itself, and then each column alone and with each later one.
  Hybrids hybrids(predictor);
  for (size_t probe = 0; probe < probes.count(); ++probe) {
    const std::vector<float> own = RowAt(probes, probe);
    const std::vector<float> donor = RowAt(probes, (probe + 1) % probes.count());
    hybrids.StartFrom(own);
    hybrids.Add();
    for (size_t first = 0; first < columns; ++first) {
      for (size_t second = first; second < columns; ++second) {
        hybrids.StartFrom(own);
        hybrids.Take(importances[first].column, donor);
        hybrids.Take(importances[second].column, donor);
        hybrids.Add();
      }
    }
  }
  const std::vector<double> scores = std::move(hybrids).Scores();
  const size_t each = ScoreCount(predictor.target());
  const size_t stride = scores.size() / probes.count();
  const auto mean_size = [&](const auto& combine) {
    std::vector<double> sizes;
    for (size_t probe = 0; probe < probes.count(); ++probe) {
      for (size_t score = 0; score < each; ++score) {
        const double* own = &scores[(probe * stride) + score];
        sizes.push_back(std::abs(combine([&](size_t first, size_t second) {
          const size_t before = (first * ((2 * columns) + 1 - first)) / 2;
          return own[(1 + before + second - first) * each] - *own;
        })));
      }
    }
    return FiniteMean(std::move(sizes));
  };

  const double unit = mean_size([](const auto& change) { return change(0, 0); });
  std::vector<Interaction> interactions;
  for (size_t first = 0; first < columns; ++first) {
    for (size_t second = first + 1; second < columns; ++second) {
      const double excess = mean_size([&](const auto& change) {
        return change(first, second) - change(first, first) - change(second, second);
      });
      if (unit > 0 && excess >= kLeastStrength * unit)
        interactions.push_back(
            {importances[first].column, importances[second].column, excess / unit});
    }
  }
  std::ranges::stable_sort(interactions, std::greater(), &Interaction::strength);
  return interactions;
}

}  // namespace kgp
