#pragma once

#include <cstddef>
#include <vector>

#include "common/grammar/grammar.h"
#include "kgp/v1/spec.pb.h"
#include "server/search/population.h"

namespace kgp {

using Breeding = v1::RunSpec::Breeding;

std::vector<Program> FirstGeneration(size_t size, const Grammar& grammar, const Breeding& breeding,
                                     Random& random);

// As many programs as there are parents: the elites, then children.
std::vector<Program> NextGeneration(const Population& parents, const Grammar& grammar,
                                    const Breeding& breeding, Random& random);

}  // namespace kgp
