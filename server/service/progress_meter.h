#pragma once

#include "server/methods/executor.h"

namespace kgp {

// Turns the work that a method expects, and the work that has been done, into time. Work is in
// nominal seconds, and all figures count from when the run became active. It has no clock.
class ProgressMeter {
 public:
  // A limit of zero is none. `spent` of it went before the run became active.
  ProgressMeter(double limit, double spent) : limit_(limit), spent_(spent) {}

  void Expect(Outlook outlook, double work_done);
  // `seconds` include those that were spent before.
  void Update(double seconds, double work_done);

  bool has_limit() const { return limit_ > 0; }
  TimeLeft time_left() const;
  v1::RunProgress progress() const;

 private:
  double pace() const;

  double limit_;
  double spent_;
  double elapsed_ = 0;
  double done_ = 0;
  Outlook outlook_;
  // The work that was done when the phase began, and when the outlook came.
  double before_phase_ = 0;
  double before_outlook_ = 0;
};

}  // namespace kgp
