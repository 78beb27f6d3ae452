#include "client/export/graph.h"

#include <array>
#include <bit>
#include <utility>

namespace kgp::graph {

static_assert(std::endian::native == std::endian::little, "constants are stored as they lie");

std::string_view NameOf(Operator op) {
#define KGP_NAME(name) #name,
  static constexpr std::array kNames = {KGP_OPERATORS(KGP_NAME)};
#undef KGP_NAME
  return kNames.at(static_cast<size_t>(op));
}

Tensor Graph::Add(Step step) {
  const auto [entry, is_new] = numbers_.try_emplace(std::move(step), steps_.size());
  if (is_new) steps_.push_back(&entry->first);
  return {*this, entry->second};
}

Tensor Graph::Apply(Operator op, std::span<const Tensor> arguments, std::vector<int64_t> settings) {
  Step step{op, {}, std::move(settings)};
  for (const Tensor& argument : arguments) {
    const std::array number = {argument.number()};
    step.arguments.push_back((argument.is_plain() ? Numbers(number) : argument).step());
  }
  return Add(std::move(step));
}

template <typename Number>
Tensor Graph::Constant(Element element, std::span<const Number> values, const Shape& shape) {
  std::vector<int64_t> settings = shape.empty() ? Shape{std::ssize(values)} : shape;
  settings.insert(settings.begin(), static_cast<int64_t>(element));
  return Add({Operator::kConstant,
              {},
              std::move(settings),
              {reinterpret_cast<const char*>(values.data()), values.size_bytes()}});
}

Tensor Graph::Numbers(std::span<const double> values, const Shape& shape) {
  return Constant(Element::kDouble, values, shape);
}

Tensor Graph::Floats(std::span<const float> values, const Shape& shape) {
  return Apply(Operator::kCast, std::array{Constant(Element::kFloat, values, shape)},
               {static_cast<int64_t>(Element::kDouble)});
}

Tensor Graph::Places(std::span<const uint32_t> values, const Shape& shape) {
  return Constant(Element::kInt32, values, shape);
}

Tensor Graph::Conditions(const std::vector<bool>& values, const Shape& shape) {
  const std::vector<float> numbers(values.begin(), values.end());
  return Apply(Operator::kLess, std::array{Tensor(0), Floats(numbers, shape)});
}

std::vector<uint32_t> Graph::StepsFor(std::span<const Tensor> results) const {
  std::vector<bool> is_needed(size());
  for (const Tensor& result : results) is_needed[result.step()] = true;
  for (size_t number = size(); number-- > 0;) {
    if (!is_needed[number]) continue;
    for (const uint32_t argument : steps_[number]->arguments) is_needed[argument] = true;
  }
  std::vector<uint32_t> needed;
  for (uint32_t number = 0; number < size(); ++number) {
    if (is_needed[number]) needed.push_back(number);
  }
  return needed;
}

}  // namespace kgp::graph
