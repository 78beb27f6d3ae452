#pragma once

#include "common/program/program.h"

namespace kgp {

// A program that gives the same t, bit for bit, with each list written as one row or one zip.
// Evolution piles up zips that change nothing.
Program Simplify(const Program& program);

}  // namespace kgp
