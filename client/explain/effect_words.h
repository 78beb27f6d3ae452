// Says in the table's names and units what a column does, alone and with another.
#pragma once

#include <string>
#include <vector>

#include "common/model/explanation/effects.h"
#include "common/model/explanation/interactions.h"

namespace kgp {

// A number at the quantiles that hold most rows, or a category at its commonest labels.
Effect UsualEffectOf(const Predictor& predictor, const v1::Schema& schema,
                     const SourceColumn& column, const Rows& probes);

// Of two classes the second, and of more the one whose probability moves most.
size_t LeadingOutput(const Effect& effect);

// As in "rises from $200 at 1 to $300 at 5". Empty if the effect has no two points.
std::string EffectInWords(const Predictor& predictor, const v1::Schema& schema,
                          const Importance& importance, const Effect& effect, const Rows& probes);

// As in "Leeds and York behave alike". Empty if no labels stand out so.
std::string AlikeLabelsInWords(const Effect& effect);

// The first column's effect at a few levels of the second.
struct JointEffect {
  SourceColumn second;
  std::vector<Level> levels;
  // For each level. They have the same points.
  std::vector<Effect> effects;
  // Likewise: whether some rows have about that level and that point. Elsewhere the model guesses.
  std::vector<std::vector<bool>> is_usual;
  size_t output = 0;
};

// It has no effects unless both columns have two levels.
JointEffect JointEffectOf(const Predictor& predictor, const v1::Schema& schema,
                          const Interaction& interaction, const Rows& probes);

// Where the two are furthest from adding up. Empty if they nearly do, or miss it by no more than
// `least`.
std::string JointEffectInWords(const v1::Schema& schema, const JointEffect& joint, double least);

}  // namespace kgp
