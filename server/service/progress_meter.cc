#include "server/service/progress_meter.h"

#include <algorithm>

namespace kgp {
namespace {

// Until it is measured, the pace leans toward one core's, as if that had been seen for this long.
constexpr double kPriorSeconds = 0.25;

double FractionOf(double done, double left) { return done > 0 ? done / (done + left) : 0; }

}  // namespace

void ProgressMeter::Expect(Outlook outlook, double work_done) {
  done_ = before_outlook_ = work_done;
  if (outlook.phase != outlook_.phase) before_phase_ = done_;
  outlook_ = std::move(outlook);
}

void ProgressMeter::Update(double seconds, double work_done) {
  elapsed_ = seconds - spent_;
  done_ = work_done;
}

double ProgressMeter::pace() const { return (done_ + kPriorSeconds) / (elapsed_ + kPriorSeconds); }

TimeLeft ProgressMeter::time_left() const {
  if (!has_limit()) return {};
  return {(spent_ + elapsed_) / limit_, (limit_ - spent_ - elapsed_) * pace()};
}

v1::RunProgress ProgressMeter::progress() const {
  // A phase that outlasts its estimate still has something left.
  const double since = done_ - before_outlook_;
  const double in_phase = std::max(outlook_.seconds - since, 0.05 * since);
  const double left = in_phase + outlook_.later_seconds;
  v1::RunProgress progress;
  progress.set_phase(outlook_.phase);
  progress.set_phase_fraction(FractionOf(done_ - before_phase_, in_phase));
  double seconds_left = left / pace();
  if (has_limit()) seconds_left = std::clamp(limit_ - spent_ - elapsed_, 0.0, seconds_left);
  progress.set_fraction(FractionOf(done_, seconds_left * pace()));
  if (done_ > 0) progress.set_seconds_left(seconds_left);
  return progress;
}

}  // namespace kgp
