#pragma once

#include "common/estimators/fitted.h"
#include "kgp/v1/classifier.pb.h"

namespace kgp {

// Predicts classes by a score for each pair of them. A probability is NaN where the kernel
// overflows.
class SvmFit : public SingleFit {
 public:
  SvmFit(const Program& program, std::shared_ptr<const Rows> references, v1::Classifier classifier);

  absl::Status Attribute(const Rows& queries, std::span<const Contest> contests,
                         const AttributionSink& sink) const override;

 private:
  std::vector<double> Means(const Rows& queries, Succession succession) const override;

  v1::Classifier classifier_;
  size_t classes_ = 2;
};

// The bias that makes a pair's score zero where its two classes are equally likely.
double BiasFromBorder(const v1::Classifier& classifier, int pair);

}  // namespace kgp
