#include "server/dispatch/fit_job.h"

#include "common/program/wire.h"

namespace kgp {

FitJob::FitJob(const Program& program, const std::string& shard, size_t rows) : rows_(rows) {
  task_.set_shard(shard);
  *task_.mutable_fit()->mutable_program() = ProgramToProto(program);
}

absl::Status FitJob::Accept(size_t /*index*/, const v1::TaskResult& result) {
  if (!AreFinite(result.fit().coefficients(), rows_) ||
      !AreFinite(result.fit().left_out(), rows_)) {
    return BadInput("it does not have a finite answer for each row");
  }
  result_ = result.fit();
  return absl::OkStatus();
}

std::vector<double> FitJob::coefficients() const {
  return {result_.coefficients().begin(), result_.coefficients().end()};
}

Loss FitJob::LeftOutLoss(const Queries& queries) const {
  double sum = 0;
  for (size_t query = 0; query < queries.numbers.size(); ++query) {
    const double error =
        result_.left_out(static_cast<int>(queries.numbers[query])) - queries.rows.targets()[query];
    sum += error * error;
  }
  return {sum / static_cast<double>(queries.numbers.size())};
}

}  // namespace kgp
