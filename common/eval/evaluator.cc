#include "common/eval/evaluator.h"

#include <algorithm>
#include <limits>

#include "common/eval/flush_denormals.h"

namespace kgp {
namespace {

size_t FloatsFor(const Plan::Value& value) {
  if (value.stage == Stage::kConstant) return kLanes;
  if (value.stage == Stage::kQuery) return RoundUpToLanes(Evaluator::kTileQueries);
  const bool one_per_query = value.stage == Stage::kPair && value.is_kept;
  return Evaluator::kTileReferences * (one_per_query ? Evaluator::kTileQueries : 1);
}

// A pair's value that is used up before the next query starts.
bool IsTemporary(const Plan::Value& value) { return value.stage == Stage::kPair && !value.is_kept; }

}  // namespace

void Evaluator::Load(const Program& program) {
  plan_ = Lower(program);
  scratch_used_ = 0;
  places_.clear();
  for (const Plan::Value& value : plan_.values) {
    places_.push_back(IsTemporary(value) ? Place{} : Allocate(value));
  }
  loops_.clear();
  for (const Plan::Loop& loop : plan_.loops) loops_.push_back(Bind(loop.steps));
  tail_ = Bind(plan_.tail);

  if (scratch_used_ > scratch_capacity_) {
    scratch_capacity_ = 2 * scratch_used_;
    scratch_ = hwy::AllocateAligned<float>(scratch_capacity_);
    std::fill_n(scratch_.get(), scratch_capacity_, 0);
  }
  for (size_t id = 0; id < places_.size(); ++id) {
    if (plan_.values[id].stage == Stage::kConstant) *At(places_[id]) = plan_.values[id].constant;
  }
}

Evaluator::Place Evaluator::Allocate(const Plan::Value& value) {
  Place place{.offset = scratch_used_};
  if (value.stage == Stage::kQuery) place.query_stride = 1;
  if (value.stage == Stage::kPair && value.is_kept) place.query_stride = kTileReferences;
  scratch_used_ += FloatsFor(value);
  return place;
}

Evaluator::Steps Evaluator::Bind(const std::vector<Plan::Step>& steps) {
  std::vector<size_t> last_reader(plan_.values.size());
  for (size_t index = 0; index < steps.size(); ++index) {
    last_reader[steps[index].u] = last_reader[steps[index].v] = index;
  }

  Steps bound;
  // Temporaries take over one another's places, so that few cache lines are in use.
  std::vector<Place> vacant;
  for (size_t index = 0; index < steps.size(); ++index) {
    const Plan::Step& step = steps[index];
    const auto release = [&](Plan::ValueId id) {
      if (IsTemporary(plan_.values[id]) && last_reader[id] == index) vacant.push_back(places_[id]);
    };
    release(step.u);
    if (step.v != step.u) release(step.v);

    const Plan::Value& result = plan_.values[step.result];
    if (IsTemporary(result)) {
      if (vacant.empty()) vacant.push_back(Allocate(result));
      places_[step.result] = vacant.back();
      vacant.pop_back();
    }

    const auto is_scalar = [&](Plan::ValueId id) {
      const Stage stage = plan_.values[id].stage;
      return stage == Stage::kConstant || (stage == Stage::kQuery && result.stage == Stage::kPair);
    };
    std::vector<BoundStep>* list = &bound.per_pair;
    if (result.stage == Stage::kQuery) list = &bound.per_query;
    if (result.stage == Stage::kReference) list = &bound.per_reference;
    list->push_back({FindStepKernel(step.op, is_scalar(step.u), is_scalar(step.v)),
                     places_[step.result], places_[step.u], places_[step.v]});
  }
  return bound;
}

void Evaluator::EvaluateTile(const Rows& queries, Range query_range, const Rows& references,
                             Range reference_range) {
  const FlushDenormals flush;
  tile_queries_ = query_range.size();
  tile_references_ = reference_range.size();
  const size_t features = references.features();
  for (size_t index = 0; index < loops_.size(); ++index) {
    const Plan::Loop& loop = plan_.loops[index];
    if (loop.reads_accumulator) {
      std::fill_n(At(places_[loop.accumulator]), FloatsFor(plan_.values[loop.accumulator]), 0);
    }
    for (size_t feature = loop.reads_accumulator ? 0 : features - 1; feature < features;
         ++feature) {
      std::ranges::copy(queries.column(feature).subspan(query_range.begin, tile_queries_),
                        At(places_[Plan::kQueryFeature]));
      std::ranges::copy(references.column(feature).subspan(reference_range.begin, tile_references_),
                        At(places_[Plan::kReferenceFeature]));
      for (const Plan::FeatureInput& input : loop.inputs) {
        std::fill_n(At(places_[input.value]), tile_queries_, input.per_feature[feature]);
      }
      Run(loops_[index]);
    }
  }
  Run(tail_);
}

void Evaluator::Run(const Steps& steps) {
  const size_t lanes = RoundUpToLanes(tile_references_);
  for (const BoundStep& step : steps.per_query) RunStep(step, 0, RoundUpToLanes(tile_queries_));
  for (const BoundStep& step : steps.per_reference) RunStep(step, 0, lanes);
  for (size_t query = 0; query < tile_queries_; ++query) {
    for (const BoundStep& step : steps.per_pair) RunStep(step, query, lanes);
  }
}

void Evaluator::RunStep(const BoundStep& step, size_t query, size_t lanes) {
  step.kernel(At(step.result, query), At(step.u, query), At(step.v, query), lanes);
}

std::span<float> Evaluator::Result(size_t query) {
  const std::span<float> t(At(places_[plan_.result], query), RoundUpToLanes(tile_references_));
  std::ranges::fill(t.subspan(tile_references_), std::numeric_limits<float>::infinity());
  return t;
}

}  // namespace kgp
