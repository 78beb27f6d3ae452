#pragma once

#include <cstdint>
#include <span>

namespace kgp {

// Sorts a whole column of finite numbers, several times as fast as std::sort. A zero loses its
// sign, whose place would depend on the processor.
void SortNumbers(std::span<float> numbers);
void SortNumbers(std::span<double> numbers);
void SortNumbers(std::span<uint32_t> numbers);

}  // namespace kgp
