#include "common/model/error_model.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numbers>
#include <optional>
#include <utility>

#include "common/data/schema.h"
#include "common/model/error_bands.h"
#include "common/model/error_basis.h"
#include "common/model/penalised_glm.h"

namespace kgp {
namespace {

using Eigen::MatrixXd;
using Eigen::VectorXd;

// A count stands for all that rounds to it. These offsets fill that span evenly.
double Dithered(double count, size_t row) {
  return count - 0.5 + std::fmod(static_cast<double>(row + 1) * std::numbers::phi, 1);
}

}  // namespace

class ErrorModel::Parts {
 public:
  Parts(const v1::Schema& schema, ErrorBasis basis)
      : bounds_(schema.target().deviation() > 0
                    ? BoundsOf(schema.target())
                    : Bounds{OwnMean(schema.target()), OwnMean(schema.target()), true}),
        is_whole_(schema.target().range() == v1::TARGET_RANGE_COUNT),
        unit_(UnitOfTarget(schema.target())),
        basis_(std::move(basis)) {}

  // The message has been checked against the basis.
  Parts(const v1::Schema& schema, ErrorBasis basis, ErrorBands bands, const v1::ErrorModel& message)
      : Parts(schema, std::move(basis)) {
    usual_deviations_ = {VectorOf(message.usual_deviation())};
    most_usual_ratio_ = message.most_usual_ratio();
    if (!message.at_lower().empty()) at_lower_ = {VectorOf(message.at_lower())};
    if (!message.at_upper().empty()) at_upper_ = {VectorOf(message.at_upper())};
    least_centre_ = message.least_centre();
    spread_ = {{static_cast<PowerWarp::Kind>(message.warp())},
               {VectorOf(message.scale())},
               {VectorOf(message.shift())}};
    bands_ = std::move(bands);
  }

  Parts(const v1::Schema& schema, const ErrorCases& cases, bool are_one_period)
      : Parts(schema, ErrorBasis(schema, cases)) {
    are_one_period_ = are_one_period;
    MatrixXd design = basis_.Design(cases);
    if (are_one_period) design.conservativeResize(Eigen::NoChange, ErrorBasis::kCore);
    FitUsualDeviations(cases, design);
    std::vector<uint32_t> inside = FitBounds(cases, design);
    std::vector<double> targets;
    targets.reserve(inside.size());
    for (const uint32_t row : inside) targets.push_back(SmoothTarget(cases, row));
    if (inside.empty()) {
      // The rest has next to no probability, and any shape will do.
      const Bounds own = BoundsAt(cases.exposure(0));
      inside = {0};
      targets = {own.lower + std::min(unit_, (own.upper - own.lower) / 2)};
    }
    FitSpread(cases, inside, targets, design(inside, Eigen::indexing::all));
    bands_ = ErrorBands(Gather(cases.means, inside), spread_.errors, ResolutionOf(cases) / 10);
  }

  v1::ErrorModel ToProto() const {
    v1::ErrorModel message;
    *message.mutable_basis() = basis_.ToProto();
    *message.mutable_usual_deviation() = FieldOf(usual_deviations_.coefficients);
    message.set_most_usual_ratio(most_usual_ratio_);
    if (at_lower_) *message.mutable_at_lower() = FieldOf(at_lower_->coefficients);
    if (at_upper_) *message.mutable_at_upper() = FieldOf(at_upper_->coefficients);
    message.set_least_centre(least_centre_);
    message.set_warp(static_cast<v1::ErrorModel::Warp>(spread_.warp.kind));
    *message.mutable_scale() = FieldOf(spread_.scale.coefficients);
    *message.mutable_shift() = FieldOf(spread_.shift.coefficients);
    bands_.Store(message);
    return message;
  }

  void MarkFeatures(std::vector<bool>& is_used) const {
    for (const GlmFit& fit : {at_lower_.value_or(GlmFit()), at_upper_.value_or(GlmFit()),
                              spread_.scale, spread_.shift}) {
      for (Eigen::Index column = ErrorBasis::kCore; column < fit.coefficients.size(); ++column) {
        if (fit.coefficients[column] != 0) is_used[basis_.FeatureOf(column)] = true;
      }
    }
  }

  // How many times each deviation is over the greatest that cases with such a prediction had, or 1.
  // The errors tell nothing of that part.
  std::vector<double> Excesses(const ErrorCases& cases) const {
    const VectorXd usual = usual_deviations_.At(basis_.Design(cases));
    std::vector<double> excesses = cases.deviations;
    for (Eigen::Index row = 0; row < usual.size(); ++row)
      excesses[row] = std::fmax(excesses[row] / std::exp(usual[row]) / most_usual_ratio_, 1);
    return excesses;
  }

  // Without those.
  std::vector<Distribution> For(ErrorCases cases, const std::vector<double>& excesses) const {
    std::ranges::transform(cases.deviations, excesses, cases.deviations.begin(), std::divides());
    const MatrixXd design = basis_.Design(cases);
    const VectorXd scales = spread_.scale.At(design);
    const VectorXd shifts = spread_.shift.At(design);
    const VectorXd lower_logits = at_lower_ ? at_lower_->At(design) : VectorXd();
    const VectorXd upper_logits = at_upper_ ? at_upper_->At(design) : VectorXd();
    std::vector<Distribution> all(cases.means.size());
    for (Eigen::Index row = 0; row < design.rows(); ++row) {
      if (std::isnan(cases.means[row])) continue;
      Distribution& own = all[row];
      own = {cases.means[row], BoundsAt(cases.exposure(row)), is_whole_};
      own.errors = bands_.At(own.mean);
      if (at_lower_) own.at_lower = Chance(lower_logits[row]);
      if (at_upper_) own.at_upper = (1 - own.at_lower) * Chance(upper_logits[row]);
      own.unit = unit_;
      own.warp = spread_.warp;
      own.scale =
          std::exp(std::clamp(ScaleOffset(own.warp, cases, row) + scales[row], -600.0, 600.0));
      own.centre = own.warp.Of(Centre(own.mean)) + (own.scale * shifts[row]);
    }
    return all;
  }

  bool IsOnBound(const ErrorCases& cases, size_t row) const {
    const Bounds own = BoundsAt(cases.exposure(row));
    return (at_lower_ && cases.targets[row] <= own.lower) ||
           (at_upper_ && cases.targets[row] >= own.upper);
  }

  double SmoothTarget(const ErrorCases& cases, size_t row) const {
    return is_whole_ ? Dithered(cases.targets[row], row) : cases.targets[row];
  }

 private:
  // The errors of the targets that lie on no bound, on one warp's scale.
  struct Spread {
    PowerWarp warp;
    GlmFit scale;
    GlmFit shift;
    // By models that did without each.
    std::vector<double> errors;
    // With the warp's Jacobian, so that warps can be compared.
    double loss = 0;
  };

  static double Chance(double logit) { return Sigmoid(std::clamp(logit, -20.0, 15.0)); }

  Bounds BoundsAt(double exposure) const {
    return {bounds_.lower * exposure, bounds_.upper * exposure, bounds_.has_lower_end};
  }

  // In units. Where most targets are 0, the mean is far below those that are not.
  double Centre(double mean) const { return std::max(mean, least_centre_) / unit_; }

  // The Gaussian process's deviation counts in full, unless the errors say otherwise.
  double ScaleOffset(const PowerWarp& warp, const ErrorCases& cases, size_t row) const {
    return std::log(cases.deviations[row]) + warp.LogSlopeAt(Centre(cases.means[row]));
  }

  void FitUsualDeviations(const ErrorCases& cases, const MatrixXd& design) {
    const VectorXd deviations = Eigen::Map<const VectorXd>(cases.deviations.data(), design.rows());
    const Eigen::Index columns = ErrorBasis::kCore - 1;
    usual_deviations_ = FitGlm(GlmFamily::kScale, design.leftCols(columns), columns, deviations,
                               VectorXd::Zero(design.rows()));
    VectorXd ratios = deviations.array() / usual_deviations_.At(design).array().exp();
    std::ranges::sort(ratios);
    most_usual_ratio_ = ratios[99 * ratios.size() / 100];
  }

  // Gives the cases that lie on no bound.
  std::vector<uint32_t> FitBounds(const ErrorCases& cases, const MatrixXd& design) {
    std::vector<uint32_t> rows = IndicesIn({0, cases.means.size()});
    const auto is_lowest = [&](uint32_t row) {
      return bounds_.has_lower_end && cases.targets[row] <= BoundsAt(cases.exposure(row)).lower;
    };
    const auto is_highest = [&](uint32_t row) {
      return cases.targets[row] >= BoundsAt(cases.exposure(row)).upper;
    };
    const auto fit_and_remove = [&](const auto& is_on_bound) {
      VectorXd responses(rows.size());
      std::ranges::transform(rows, responses.begin(), is_on_bound);
      GlmFit fit = FitGlm(GlmFamily::kShare, design(rows, Eigen::indexing::all), ErrorBasis::kCore,
                          responses, VectorXd::Zero(responses.size()));
      std::erase_if(rows, is_on_bound);
      return fit;
    };
    if (bounds_.has_lower_end) at_lower_ = fit_and_remove(is_lowest);
    if (std::isfinite(bounds_.upper) && !rows.empty()) at_upper_ = fit_and_remove(is_highest);
    return rows;
  }

  Spread SpreadUnder(const PowerWarp& warp, const ErrorCases& cases,
                     const std::vector<uint32_t>& rows, const std::vector<double>& targets,
                     const MatrixXd& design) const {
    Spread spread{warp};
    VectorXd misses(rows.size());
    VectorXd offsets(rows.size());
    for (Eigen::Index place = 0; place < misses.size(); ++place) {
      const double target = targets[place] / unit_;
      misses[place] = warp.Of(target) - warp.Of(Centre(cases.means[rows[place]]));
      offsets[place] = ScaleOffset(warp, cases, rows[place]);
      spread.loss -= warp.LogSlopeAt(target);
    }
    const VectorXd sizes = misses.cwiseAbs().array() + (1e-6 * misses.cwiseAbs().mean()) + 1e-100;
    spread.scale = FitGlm(GlmFamily::kScale, design, ErrorBasis::kCore, sizes, offsets);
    const VectorXd scaled = misses.array() * (-spread.scale.left_out).array().exp();
    // Being far from the data makes a target less sure, but no higher or lower.
    MatrixXd without_deviation = design;
    if (are_one_period_) without_deviation.rightCols(design.cols() - 1).setZero();
    without_deviation.col(ErrorBasis::kCore - 1).setZero();
    spread.shift = FitGlm(GlmFamily::kShift, without_deviation, ErrorBasis::kCore, scaled,
                          VectorXd::Zero(scaled.size()));
    const VectorXd errors = scaled - spread.shift.left_out;
    spread.errors.assign(errors.begin(), errors.end());
    spread.loss += spread.scale.left_out.sum() +
                   (static_cast<double>(errors.size()) * std::log(errors.cwiseAbs().mean()));
    return spread;
  }

  void FitSpread(const ErrorCases& cases, const std::vector<uint32_t>& rows,
                 const std::vector<double>& targets, const MatrixXd& design) {
    std::vector<double> sorted = targets;
    std::ranges::sort(sorted);
    PowerWarp best;
    if (bounds_.lower >= 0 && sorted.front() > 0) {
      const bool is_often_on_bound = 10 * rows.size() < 9 * cases.means.size();
      least_centre_ = is_often_on_bound ? sorted[sorted.size() / 20] : sorted.front() / 2;
      const MatrixXd core = design.leftCols(ErrorBasis::kCore);
      double least_loss = HUGE_VAL;
      for (const PowerWarp::Kind kind : {PowerWarp::kNone, PowerWarp::kRoot, PowerWarp::kLog}) {
        const double loss = SpreadUnder({kind}, cases, rows, targets, core).loss;
        if (loss < least_loss) std::tie(least_loss, best.kind) = std::pair(loss, kind);
      }
    }
    spread_ = SpreadUnder(best, cases, rows, targets, design);
  }

  // Their errors go together, so any pattern by feature, and any shift, is likely a fluke.
  bool are_one_period_ = false;
  Bounds bounds_;
  bool is_whole_;
  double unit_;
  ErrorBasis basis_;
  GlmFit usual_deviations_;
  double most_usual_ratio_ = 1;
  std::optional<GlmFit> at_lower_;
  // Among the targets that are not on the lower one.
  std::optional<GlmFit> at_upper_;
  double least_centre_ = -HUGE_VAL;
  Spread spread_;
  ErrorBands bands_;
};

ErrorModel::ErrorModel(std::shared_ptr<const Parts> parts) : parts_(std::move(parts)) {
  widenings_.fill(1);
}

ErrorModel::ErrorModel(const v1::Schema& schema, const ErrorCases& cases, bool are_one_period)
    : ErrorModel(std::make_shared<const Parts>(schema, cases, are_one_period)) {
  if (!cases.exposures.empty()) exposures_ = std::ranges::minmax(cases.exposures);
}

absl::StatusOr<ErrorModel> ErrorModel::FromProto(const v1::Schema& schema,
                                                 const v1::ErrorModel& message) {
  KGP_ASSIGN_OR_RETURN(ErrorBasis basis, ErrorBasis::FromProto(schema, message.basis()));
  KGP_ASSIGN_OR_RETURN(ErrorBands bands, ErrorBands::FromProto(message));
  for (const auto* regression : {&message.usual_deviation(), &message.at_lower(),
                                 &message.at_upper(), &message.scale(), &message.shift()}) {
    if (regression->size() > basis.columns() || !IsModerate(*regression))
      return BadInput("a regression does not match its basis");
  }
  const bool has_exposures =
      message.least_exposure() > 0 && message.least_exposure() <= message.most_exposure();
  if (!has_exposures || !v1::ErrorModel::Warp_IsValid(message.warp()))
    return BadInput("the warp or the exposures are out of range");
  ErrorModel errors(
      std::make_shared<const Parts>(schema, std::move(basis), std::move(bands), message));
  errors.exposures_ = {message.least_exposure(), message.most_exposure()};
  return errors;
}

v1::ErrorModel ErrorModel::ToProto() const {
  v1::ErrorModel message = parts_->ToProto();
  message.set_least_exposure(exposures_.min);
  message.set_most_exposure(exposures_.max);
  return message;
}

void ErrorModel::MarkFeatures(std::vector<bool>& is_used) const { parts_->MarkFeatures(is_used); }

v1::Widening ErrorModel::widening() const {
  v1::Widening message;
  message.mutable_factors()->Add(widenings_.begin(), widenings_.end());
  message.set_allowed_excess(allowed_excess_);
  return message;
}

absl::StatusOr<ErrorModel> ErrorModel::With(const v1::Widening& widening) const {
  if (std::cmp_not_equal(widening.factors_size(), widenings_.size()))
    return BadInput("a widening does not match the quantiles");
  ErrorModel widened = *this;
  std::ranges::copy(widening.factors(), widened.widenings_.begin());
  widened.allowed_excess_ = widening.allowed_excess();
  return widened;
}

ErrorModel ErrorModel::OfOnePeriod(const v1::Schema& schema, const ErrorCases& cases) {
  const auto count = std::ssize(cases.means);
  ErrorCases unbiased = cases;
  Eigen::Map<VectorXd> means(unbiased.means.data(), count);
  const double actual = Eigen::Map<const VectorXd>(cases.targets.data(), count).mean();
  const double predicted = means.mean();
  if (BoundsOf(schema.target()).lower >= 0 && predicted > 0) {
    means *= actual / predicted;
  } else {
    means.array() += actual - predicted;
  }
  return ErrorModel(schema, means.allFinite() ? unbiased : cases, /*are_one_period=*/true)
      .WidenedFor(cases);
}

double ErrorModel::ExposureRatio(double exposure) const {
  return exposure / std::clamp(exposure, exposures_.min, exposures_.max);
}

// The bias of one period need not last, so both sides widen alike.
ErrorModel ErrorModel::WidenedFor(const ErrorCases& cases) const {
  const std::vector<double> excesses = parts_->Excesses(cases);
  std::vector<Distribution> plain = parts_->For(cases, excesses);
  std::ranges::transform(plain, plain.begin(), &Distribution::Unwarped);
  const size_t middle = ErrorQuantiles::kMiddle;
  ErrorModel widened = *this;
  widened.allowed_excess_ = std::ranges::max(excesses);
  for (size_t step = 1; step <= middle; ++step) {
    std::vector<double> ratios;
    for (size_t row = 0; row < plain.size(); ++row) {
      if (parts_->IsOnBound(cases, row)) continue;
      const auto& knots = plain[row].errors.knots;
      const double miss = plain[row].ErrorOf(parts_->SmoothTarget(cases, row)) - knots[middle];
      const double ratio = miss / (knots[miss > 0 ? middle + step : middle - step] - knots[middle]);
      if (std::isfinite(ratio)) ratios.push_back(ratio);
    }
    if (ratios.empty()) return *this;
    std::ranges::sort(ratios);
    const double level = (2 * Sigmoid(ErrorQuantiles::LogitOf(middle + step))) - 1;
    const auto rank = static_cast<size_t>(level * static_cast<double>(ratios.size() + 1));
    widened.widenings_[step - 1] = std::max(1.0, ratios[std::min(rank, ratios.size() - 1)]);
  }
  return widened;
}

std::vector<Distribution> ErrorModel::For(const ErrorCases& queries) const {
  // Each is first taken at the nearest exposure that the errors tell of.
  ErrorCases cases = queries;
  for (size_t row = 0; row < cases.exposures.size(); ++row) {
    const double ratio = ExposureRatio(cases.exposures[row]);
    cases.exposures[row] = std::clamp(cases.exposures[row], exposures_.min, exposures_.max);
    if (ratio == 0) continue;
    cases.means[row] /= ratio;
    cases.deviations[row] /= ratio;
  }
  const std::vector<double> excesses = parts_->Excesses(cases);
  std::vector<Distribution> all = parts_->For(cases, excesses);
  for (size_t row = 0; row < all.size(); ++row) {
    auto factors = widenings_;
    for (double& factor : factors) factor *= std::max(1.0, excesses[row] / allowed_excess_);
    all[row] = all[row].Widened(factors).Exposed(ExposureRatio(queries.exposure(row)));
    all[row].mean = queries.means[row];
  }
  return all;
}

}  // namespace kgp
