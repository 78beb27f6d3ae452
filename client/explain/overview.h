// A model on one screen, for someone who knows the table but not kgp.
#pragma once

#include <string>
#include <vector>

#include "client/explain/effect_words.h"
#include "client/explain/similarity_words.h"

namespace kgp {

inline constexpr size_t kOverviewLines = 40;

struct Overview {
  std::string title;
  // Of every column, the greatest first.
  std::vector<Importance> importances;
  // The rows that effects are means over.
  Rows probes;
  // What the effects are of, and those of the first few columns.
  std::string lead;
  std::vector<std::string> effects;
  bool uses_columns = false;
  struct Pair {
    JointEffect effect;
    std::string words;
  };
  std::vector<Pair> interactions;
  SimilarityWords similarity;
  // A sentence for each of a few categories.
  std::vector<std::string> alike_labels;
};

Overview OverviewOf(const v1::Model& model, const Predictor& predictor);

// With at most kOverviewLines lines, none wider than kTextWidth.
std::string OverviewText(const Overview& overview);

}  // namespace kgp
