#include "common/model/error_bands.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

namespace kgp {
namespace {

// An error, and first its weight and then the logit of its place in the order.
using RankedErrors = std::vector<std::pair<double, double>>;

// A new error is as likely as any of these to take each place, so the j-th of n is the quantile of
// j / (n + 1).
RankedErrors WithLogits(RankedErrors errors) {
  std::ranges::sort(errors);
  double total = 0;
  double squares = 0;
  for (const auto& [error, weight] : errors) {
    total += weight;
    squares += weight * weight;
  }
  const double usual = squares / total;
  double below = usual / 2;
  for (auto& [error, weight] : errors) {
    const double own = weight;
    weight = Logit((below + (own / 2)) / (total + usual));
    below += own;
  }
  return errors;
}

// Beyond the last error it goes on as it came from the middle one.
double ErrorAt(const RankedErrors& errors, double logit) {
  const auto next = std::ranges::lower_bound(errors, logit, {}, &RankedErrors::value_type::second);
  const bool is_inside = next != errors.begin() && next != errors.end();
  const auto& [error, place] = next == errors.end() ? errors.back() : *next;
  const auto& [other, other_place] =
      is_inside ? *(next - 1) : errors[(errors.size() - (next == errors.end() ? 1 : 0)) / 2];
  const double slope = place == other_place ? 1 : (error - other) / (place - other_place);
  return error + (slope * (logit - place));
}

ErrorQuantiles QuantilesOf(const RankedErrors& errors) {
  ErrorQuantiles quantiles;
  for (size_t knot = 0; knot < quantiles.knots.size(); ++knot) {
    double& own = quantiles.knots[knot] = ErrorAt(errors, ErrorQuantiles::LogitOf(knot));
    if (knot > 0) own = std::max(own, quantiles.knots[knot - 1] + ErrorQuantiles::kLeastGap);
  }
  return quantiles;
}

}  // namespace

ErrorBands::ErrorBands(const std::vector<double>& means, const std::vector<double>& errors,
                       double least_gap) {
  constexpr size_t kCasesPerBand = 400;
  constexpr size_t kMostBands = 6;
  std::vector<double> sorted = means;
  std::ranges::sort(sorted);
  const size_t count = std::min(1 + (means.size() / kCasesPerBand), kMostBands);
  for (size_t band = 0; band < count; ++band) {
    const double middle = sorted[((2 * band) + 1) * sorted.size() / (2 * count)];
    if (middles_.empty() || middle - middles_.back() > least_gap) middles_.push_back(middle);
  }

  for (size_t band = 0; band < middles_.size(); ++band) {
    RankedErrors own;
    for (size_t place = 0; place < means.size(); ++place) {
      const double weight = 1 - std::abs(PlaceOf(means[place]) - static_cast<double>(band));
      if (weight > 0) own.emplace_back(std::fmin(std::fmax(errors[place], -1e9), 1e9), weight);
    }
    bands_.push_back(QuantilesOf(WithLogits(std::move(own))));
  }
}

absl::StatusOr<ErrorBands> ErrorBands::FromProto(const v1::ErrorModel& message) {
  const auto is_rising = [](const auto& values) {
    return std::ranges::all_of(values, [](double value) { return std::abs(value) <= 1e300; }) &&
           std::ranges::adjacent_find(values, std::greater_equal()) == values.end();
  };
  ErrorBands bands;
  bands.middles_.assign(message.band_middles().begin(), message.band_middles().end());
  const size_t each = ErrorQuantiles().knots.size();
  if (bands.middles_.empty() || !is_rising(bands.middles_) ||
      std::cmp_not_equal(message.band_knots_size(), each * bands.middles_.size()))
    return BadInput("the bands do not match their knots");
  for (size_t band = 0; band < bands.middles_.size(); ++band) {
    auto& knots = bands.bands_.emplace_back().knots;
    std::copy_n(message.band_knots().data() + (band * each), each, knots.begin());
    if (!is_rising(knots)) return BadInput("a band's quantiles do not rise");
  }
  return bands;
}

void ErrorBands::Store(v1::ErrorModel& message) const {
  message.mutable_band_middles()->Add(middles_.begin(), middles_.end());
  for (const ErrorQuantiles& band : bands_)
    message.mutable_band_knots()->Add(band.knots.begin(), band.knots.end());
}

double ErrorBands::PlaceOf(double mean) const {
  const auto next = std::ranges::upper_bound(middles_, mean);
  if (next == middles_.begin()) return 0;
  const auto band = static_cast<double>(next - middles_.begin() - 1);
  if (next == middles_.end()) return band;
  return band + std::fmax((mean - *(next - 1)) / (*next - *(next - 1)), 0);
}

ErrorQuantiles ErrorBands::At(double mean) const {
  const double place = PlaceOf(mean);
  ErrorQuantiles own = bands_[static_cast<size_t>(place)];
  const ErrorQuantiles& next = bands_[static_cast<size_t>(std::ceil(place))];
  for (size_t knot = 0; knot < own.knots.size(); ++knot)
    own.knots[knot] = std::lerp(own.knots[knot], next.knots[knot], place - std::floor(place));
  return own;
}

}  // namespace kgp
