#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "common/model/predictor.h"

namespace kgp {

// How little the training rows say of a query: the deviation that a Gaussian process gives its
// target, knowing the rows nearest to it. It rises as the data thins out.
//
// Ridge has its own kernel and noise for that. Every other predictor gets a Gaussian kernel over
// the standardised features, since an evolved measure need not be a distance. Thread-safe.
class Spread {
 public:
  // Whether a query, by its number, must do without a training row.
  using Bars = std::function<bool(size_t query, uint32_t row)>;

  // `mean_square` is the predictor's error on standardised targets.
  Spread(const Predictor& predictor, double mean_square);

  // Each is finite, and above zero.
  std::vector<double> Of(const Rows& queries, const Bars& bars) const;

 private:
  std::vector<Member> members_;
  Ranks ranks_;
  Rows ranked_training_;
  Partition partition_;
};

}  // namespace kgp
