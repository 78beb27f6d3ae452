#include "common/base/sorting.h"

#include <hwy/contrib/sort/vqsort.h>

namespace kgp {
namespace {

template <typename Number>
void Sort(std::span<Number> numbers) {
  for (Number& number : numbers) number += 0;
  hwy::Sorter()(numbers.data(), numbers.size(), hwy::SortAscending());
}

}  // namespace

void SortNumbers(std::span<float> numbers) { Sort(numbers); }
void SortNumbers(std::span<double> numbers) { Sort(numbers); }
void SortNumbers(std::span<uint32_t> numbers) { Sort(numbers); }

}  // namespace kgp
