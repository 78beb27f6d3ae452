#pragma once

#include <cstdint>

#include "common/program/program.h"

namespace kgp {

enum class Side : uint8_t { kQuery, kReference };

// The rows that `a` and `b` come from in a body over some list.
struct ListSource {
  Side first;
  Side second;
  bool holds_pairs = false;
};

// With zip as the only function of lists, this is known before any row is seen.
inline ListSource SourceOf(Subtree list) {
  if (list.front().op == Op::kQueryRow) return {Side::kQuery, Side::kQuery};
  if (list.front().op == Op::kReferenceRow) return {Side::kReference, Side::kReference};
  const ListSource left = SourceOf(Argument(list, 0));
  const ListSource right = SourceOf(Argument(list, 1));
  return left.holds_pairs || right.holds_pairs ? left : ListSource{left.first, right.first, true};
}

}  // namespace kgp
