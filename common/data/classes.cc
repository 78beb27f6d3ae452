#include "common/data/classes.h"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>
#include <string>
#include <utility>

#include "common/base/bounds.h"
#include "common/base/text.h"
#include "common/data/limits.h"

namespace kgp {
namespace {

std::vector<std::vector<uint32_t>> ShuffledClasses(std::span<const double> targets,
                                                   Random& random) {
  std::vector<std::vector<uint32_t>> classes = RowsByClass(targets);
  for (std::vector<uint32_t>& rows : classes)
    rows = Gather(rows, random.Sample(rows.size(), rows.size()));
  return classes;
}

// Each class's rows take their turns at the times that `turn` gives for their place and number.
template <typename Turn>
std::vector<uint32_t> FirstInTurn(std::span<const double> targets, size_t limit, Random& random,
                                  Turn turn) {
  std::vector<std::pair<double, uint32_t>> queue;
  for (const std::vector<uint32_t>& rows : ShuffledClasses(targets, random)) {
    for (size_t place = 0; place < rows.size(); ++place)
      queue.emplace_back(turn(static_cast<double>(place), static_cast<double>(rows.size())),
                         rows[place]);
  }
  std::ranges::sort(queue);
  std::vector<uint32_t> sample(std::min(limit, queue.size()));
  for (size_t place = 0; place < sample.size(); ++place) sample[place] = queue[place].second;
  std::ranges::sort(sample);
  return sample;
}

}  // namespace

std::vector<std::string> LabelsOf(const v1::Column& target) {
  std::vector<std::string> labels(target.classes_size());
  std::ranges::transform(target.classes(), labels.begin(), &v1::Class::label);
  return labels;
}

absl::Status CheckClasses(const v1::Column& target) {
  if (!HasClasses(target)) return absl::OkStatus();
  KGP_RETURN_IF_ERROR(CheckWithin("the number of classes", target.classes_size(), 2, kMaxClasses));
  if (target.mean() != 0 || target.deviation() != 1 || target.has_transform())
    return BadInput("a target of classes cannot be scaled");
  std::set<std::string> labels;
  for (const v1::Class& each : target.classes()) {
    if (each.label().size() > kMaxClassLabelBytes) {
      return BadInput("the class {} has a label over the limit of {}", Quoted(each.label()),
                      Counted(kMaxClassLabelBytes, "byte"));
    }
    if (!labels.insert(each.label()).second)
      return BadInput("two classes have the label {}", Quoted(each.label()));
    KGP_RETURN_IF_ERROR(CheckWithin("the weight of the class " + Quoted(each.label()),
                                    each.weight(), kLeastWeight, 1 / kLeastWeight));
  }
  return absl::OkStatus();
}

absl::Status CheckClassNumbers(const Rows& rows, size_t classes) {
  for (const double target : rows.targets()) {
    if (target < 0 || target >= static_cast<double>(classes) || target != std::round(target))
      return BadInput("a target is {}, which is not the number of a class", target);
  }
  return absl::OkStatus();
}

std::vector<std::vector<uint32_t>> RowsByClass(std::span<const double> targets) {
  std::vector<std::vector<uint32_t>> classes;
  for (uint32_t row = 0; row < targets.size(); ++row) {
    const auto own = static_cast<size_t>(targets[row]);
    if (own >= classes.size()) classes.resize(own + 1);
    classes[own].push_back(row);
  }
  return classes;
}

std::vector<double> ClassPriors(const Rows& rows, size_t classes) {
  std::vector<double> shares(classes);
  for (size_t row = 0; row < rows.count(); ++row) shares[ClassOf(rows, row)] += rows.weight(row);
  const double total = rows.TotalWeight();
  for (double& share : shares) share /= total;
  return shares;
}

bool HasClassWeights(const v1::Column& target) {
  return std::ranges::any_of(target.classes(),
                             [](const v1::Class& each) { return each.weight() != 1; });
}

Split StratifiedSplit(std::span<const double> targets, double fraction, Random& random) {
  const auto has_rows = [](const std::vector<uint32_t>& rows) { return !rows.empty(); };
  const size_t kept = std::max<size_t>(targets.size() - HeldOutCount(targets.size(), fraction),
                                       std::ranges::count_if(RowsByClass(targets), has_rows));
  Split split{.kept = StratifiedSample(targets, kept, random)};
  std::ranges::set_difference(IndicesIn({0, targets.size()}), split.kept,
                              std::back_inserter(split.held_out));
  return split;
}

std::vector<uint32_t> StratifiedSample(std::span<const double> targets, size_t limit,
                                       Random& random) {
  return FirstInTurn(targets, limit, random, [](double place, double size) {
    return place == 0 ? 0 : (place + 0.5) / size;
  });
}

std::vector<uint32_t> EvenSample(std::span<const double> targets, size_t limit, Random& random) {
  return FirstInTurn(targets, limit, random, [](double place, double) { return place; });
}

FoldedSample StratifiedFolds(std::span<const double> targets, size_t folds, Random& random) {
  std::vector<std::vector<uint32_t>> hands(std::min(folds, targets.size()));
  size_t dealt = 0;
  for (const std::vector<uint32_t>& rows : ShuffledClasses(targets, random)) {
    for (const uint32_t row : rows) hands[dealt++ % hands.size()].push_back(row);
  }
  FoldedSample sample;
  for (const std::vector<uint32_t>& hand : hands) {
    sample.folds.push_back({{sample.rows.size(), sample.rows.size() + hand.size()}});
    sample.rows.insert(sample.rows.end(), hand.begin(), hand.end());
  }
  return sample;
}

}  // namespace kgp
