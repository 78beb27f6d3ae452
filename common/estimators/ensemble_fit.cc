#include "common/estimators/ensemble_fit.h"

#include "common/estimators/registry.h"

namespace kgp {

void AddMultiple(double weight, std::span<const double> values, std::vector<double>& totals) {
  totals.resize(values.size());
  for (size_t place = 0; place < values.size(); ++place) totals[place] += weight * values[place];
}

EnsembleFit::EnsembleFit(const Program& program, const std::shared_ptr<const Rows>& references,
                         std::span<const v1::Solution> solutions) {
  for (const Member& member : MembersOf(program)) {
    const v1::Solution& solution = solutions[members_.size()];
    members_.emplace_back(member.weight,
                          EstimatorOf(member.program).Load(member.program, references, solution));
  }
}

Predictive EnsembleFit::Predict(const Rows& queries, const Wanted& wanted) const {
  // Every member's weight may be tiny.
  constexpr double kVarianceFloor = 1e-12;
  Predictive total{.variances = std::vector(wanted.bars ? queries.count() : 0, kVarianceFloor)};
  for (const auto& [weight, member] : members_) {
    const Predictive own = member->Predict(queries, wanted);
    AddMultiple(weight, own.means, total.means);
    AddMultiple(weight, own.variances, total.variances);
  }
  return total;
}

absl::Status EnsembleFit::Attribute(const Rows& queries, std::span<const Contest> contests,
                                    const AttributionSink& sink) const {
  if (members_.size() == 1) return members_.front().second->Attribute(queries, contests, sink);
  std::vector<std::vector<double>> totals(queries.count());
  std::vector<double> biases(queries.count());
  for (const auto& member : members_) {
    KGP_RETURN_IF_ERROR(
        member.second->Attribute(queries, contests, [&](size_t query, const Attribution& own) {
          AddMultiple(member.first, own.weights, totals[query]);
          biases[query] += member.first * own.bias;
        }));
  }
  for (size_t query = 0; query < totals.size(); ++query)
    sink(query, {totals[query], {}, biases[query]});
  return absl::OkStatus();
}

}  // namespace kgp
