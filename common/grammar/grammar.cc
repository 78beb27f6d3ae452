#include "common/grammar/grammar.h"

namespace kgp {

Grammar KernelGp1Grammar(size_t max_depth) {
  return {
      .root = Op::kReduce,
      .ops = {Op::kZip, Op::kQueryRow, Op::kReferenceRow, Op::kAdd, Op::kSub, Op::kMul,
              Op::kAbsDiff, Op::kSqrDiff, Op::kExp, Op::kLog, Op::kSqrt, Op::kSin, Op::kFirst,
              Op::kSecond, Op::kAccumulator, Op::kConstant},
      .max_depth = max_depth,
  };
}

bool Suits(Op op, const Slot& slot) {
  return SignatureOf(op).result == slot.type && (slot.scope > 0 || !PrimitiveOf(op).is_variable);
}

}  // namespace kgp
