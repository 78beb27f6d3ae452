#include "server/methods/stages.h"

#include "common/base/hash.h"
#include "common/base/version.h"
#include "common/expr/print.h"
#include "common/expr/wire.h"

namespace kgp {

std::string StageName(std::string_view step, const Program& program) {
  constexpr size_t kDigits = 12;
  return fmt::format("{}/{}", step, ContentHash(PrintProgram(program)).substr(0, kDigits));
}

v1::Stage StageToProto(const std::string& name, const Candidates& candidates) {
  v1::Stage stage;
  stage.set_name(name);
  stage.set_kgp_version(Version());
  for (const Candidate& candidate : candidates) {
    v1::Stage::Candidate& message = *stage.add_candidates();
    if (!candidate.program.empty()) *message.mutable_program() = ProgramToProto(candidate.program);
    message.mutable_predictions()->Add(candidate.predictions.begin(), candidate.predictions.end());
    *message.mutable_calibrations() = candidate.calibrations;
    message.set_nmse(candidate.loss.nmse);
    message.set_unanswered(candidate.loss.unweighted);
    message.set_is_cut_off(candidate.loss.is_cut_off);
    message.set_width(candidate.width);
    message.set_sharpness(candidate.sharpness);
    *message.mutable_fit() = candidate.fit;
  }
  return stage;
}

absl::StatusOr<Candidates> StageFromProto(const v1::Stage& stage) {
  Candidates candidates;
  for (const v1::Stage::Candidate& message : stage.candidates()) {
    // A solver's stage has only numbers.
    KGP_ASSIGN_OR_RETURN(Program program,
                         message.has_program() ? ProgramFromProto(message.program()) : Program());
    candidates.push_back({std::move(program),
                          {message.predictions().begin(), message.predictions().end()},
                          message.calibrations(),
                          {message.nmse(), message.unanswered(), message.is_cut_off()},
                          message.width(),
                          message.sharpness(),
                          message.fit()});
  }
  return candidates;
}

}  // namespace kgp
