#pragma once

#include <span>
#include <vector>

#include "common/base/random.h"
#include "common/data/rows.h"
#include "common/expr/program.h"

namespace kgp {

// What sizes a new part's first hyperparameters, and what a search may add.
struct Setting {
  size_t features = 0;
  // The fraction of the target's variance that programs do not explain yet.
  double unexplained = 1;
  // A free direction through the features can part any few hundred rows' classes by chance, and
  // classes have no noise to model.
  bool is_for_numbers = true;
  bool has_skewed_target = false;
  // It is skewed, and a count or else often 0.
  bool has_counts_or_claims = false;
  // Most targets are 0. A fit that discounts the others as wild would miss the mean.
  bool has_rare_events = false;
  // Standardised.
  double least_target = -1;
  size_t rows = 0;
  // The features that hold codes.
  std::vector<uint32_t> categories;
  // For each feature, or for none: the c that makes (logscale c value) its logarithm. Zero if it
  // has none.
  std::vector<float> log_scales;
};

Setting SettingFor(const v1::Schema& schema, const Rows& rows);

// Hyperparameters from which tuning starts, for standardised rows.
struct StartingValues {
  // `relevance` has an entry for each feature, or none. It favours some in `few` and `others`.
  StartingValues(const Setting& setting, Random& random, std::span<const double> relevance = {});

  // Even ARD weights.
  Program faint;
  Program wide;
  Program narrow;
  Program ones;
  // `wide` as one number.
  float even;
  // A part of the unexplained variance, and that spread over the features.
  float rest;
  Program spare;
  // Small factors that point in a random direction.
  Program tilt;

  // `wide` for the categories alone. Empty if there are none.
  Program labels;
  // `wide` for all the other features.
  Program numbers;
  // Two random subsets, of one to three features.
  Program few;
  Program others;
  // For one feature: a steepness, and a random place for a step.
  Program steep;
  Program threshold;
  // For logscale, and the powers of a few features that have a logarithm. Empty if under two do.
  Program log_scales;
  Program powers;
};

}  // namespace kgp
