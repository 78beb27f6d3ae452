#include "client/export/numerics.h"

#include <algorithm>
#include <cmath>

namespace kgp::graph {

// The second term gives back what rounding took from the sum.
Tensor Log1p(Tensor a) {
  const Tensor sum = 1 + a;
  return Log(sum) + Where(Abs(a) < 0.5, (a - (sum - 1)) / sum, 0);
}

Tensor Expm1(Tensor a) { return Where(Abs(a) < 1e-5, a * (1 + (0.5 * a)), Exp(a) - 1); }

Tensor Interpolated(Tensor values, std::span<const v1::Knots> curves) {
  int width = 0;
  for (const v1::Knots& curve : curves) width = std::max(width, curve.at_size());
  // For each curve and knot, the segment that begins there. Padding is never reached.
  std::vector<double> starts;
  std::vector<double> heights;
  std::vector<double> slopes;
  std::vector<double> firsts;
  std::vector<double> lasts;
  std::vector<double> ends;
  for (const v1::Knots& curve : curves) {
    const int last = curve.at_size() - 1;
    firsts.push_back(curve.at(0));
    lasts.push_back(curve.at(last));
    ends.push_back(static_cast<double>(starts.size()) + width - 1);
    for (int knot = 0; knot < width; ++knot) {
      starts.push_back(knot <= last ? curve.at(knot) : HUGE_VAL);
      heights.push_back(curve.values(std::min(knot, last)));
      slopes.push_back(knot >= last ? 0
                                    : (curve.values(knot + 1) - curve.values(knot)) /
                                          (curve.at(knot + 1) - curve.at(knot)));
    }
  }
  Graph& graph = values.graph();
  const Tensor inside = Clamp(values, graph.Numbers(firsts), graph.Numbers(lasts));
  const Tensor is_later = WithAxis(inside, 2) < Reshape(graph.Numbers(starts), {-1, width});
  const Tensor segment =
      AsPlace(graph.Numbers(ends) - Reshape(Sum(AsNumber(is_later), 2), {0, -1}));
  const auto at_segment = [&](const std::vector<double>& all) {
    return Take(graph.Numbers(all), segment, 0);
  };
  return at_segment(heights) + (at_segment(slopes) * (inside - at_segment(starts)));
}

Elimination Eliminate(Tensor matrices, size_t unknowns) {
  Tensor is_definite = 1;
  for (size_t unknown = 0; unknown < unknowns; ++unknown) {
    const Tensor row = Pick(matrices, unknown, -2);
    const Tensor pivot = Pick(row, unknown, -1);
    is_definite = And(is_definite, 0 < pivot);
    matrices = matrices - (Pick(matrices, unknown, -1) * (row / pivot));
  }
  return {matrices, is_definite};
}

Tensor DiagonalMatrix(Graph& graph, std::span<const double> diagonal) {
  std::vector<double> entries(diagonal.size() * diagonal.size());
  for (size_t place = 0; place < diagonal.size(); ++place)
    entries[place * (diagonal.size() + 1)] = diagonal[place];
  return graph.Numbers(entries, {std::ssize(diagonal), std::ssize(diagonal)});
}

}  // namespace kgp::graph
