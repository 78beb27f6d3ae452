#include "client/commands/report_command.h"

#include <filesystem>

#include "client/commands/delivery.h"
#include "client/commands/scoring.h"
#include "client/explain/model_facts.h"
#include "client/report/page.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

absl::StatusOr<Evidence> EvidenceOutOfSample(const OpenModel& open) {
  if (open.model.has_compact()) return Evidence();
  KGP_ASSIGN_OR_RETURN(const OutOfSample sample, OutOfSampleOf(open.model, open.predictor));
  Evidence evidence{ScoredRowsInWords(sample.kind, sample.rows.size()),
                    OutcomesOf(open.predictor, sample)};
  if (HasClasses(open.predictor.target())) {
    evidence.weights = Gather(open.predictor.training().weights(), sample.rows);
    return evidence;
  }
  KGP_ASSIGN_OR_RETURN(const Uncertainty uncertainty,
                       Uncertainty::Create(open.model, open.predictor));
  if (!uncertainty.CheckLevel(kUsualLevel).ok()) return evidence;
  for (const Distribution& own : uncertainty.OfSample())
    evidence.judged.push_back(
        Judge(own, uncertainty.sample_targets()[evidence.judged.size()], kUsualLevel));
  return evidence;
}

absl::StatusOr<Evidence> EvidenceOfFile(const ModelOptions& options, const OpenModel& open,
                                        Console& console) {
  KGP_ASSIGN_OR_RETURN(const ScoredFile scored, ScoreFile(options, open, console));
  const Examples& examples = scored.examples;
  const v1::Column& target = open.predictor.target();
  const size_t count = examples.targets.size();
  Predictions of_the_mean{std::vector(count, OwnMean(target))};
  of_the_mean.ApplyExposures(examples.exposures);
  const Scores mean = ScoreNumbers(of_the_mean.values, examples, target);
  // The page may travel, and the folder is nobody else's business.
  const std::string name = std::filesystem::path(FileName(options.data_path)).filename();
  Evidence evidence{
      fmt::format("{} of {}", Counted(count, "row"), name),
      {HasClasses(target) ? scored.probabilities : scored.predictions, examples.targets},
      Evidence::Marks{scored.comparison, mean},
      examples.weights,
      scored.judged,
      examples};
  if (const size_t seen = scored.comparison.duplicate_rows; seen > 0)
    evidence.rows_in_words += fmt::format(", {} of which the model was trained on", Grouped(seen));
  if (const size_t others = scored.comparison.unanswered_rows; others > 0)
    evidence.rows_in_words += fmt::format("; {} more got no prediction", Grouped(others));
  return evidence;
}

}  // namespace

absl::Status ReportCommand(const ModelOptions& options, Console& console) {
  KGP_RETURN_IF_ERROR(CheckOut(options));
  KGP_ASSIGN_OR_RETURN(const OpenModel open, OpenModelOf(options));
  KGP_ASSIGN_OR_RETURN(const Evidence evidence,
                       options.data_path.empty() ? At(options.model_path, EvidenceOutOfSample(open))
                                                 : EvidenceOfFile(options, open, console));
  return Deliver(options, "report", ReportPage(open.model, open.predictor, evidence), console);
}

}  // namespace kgp
