#include "server/service/measure_finishing.h"

#include <algorithm>
#include <optional>
#include <span>
#include <utility>

#include "common/learn/euclidean.h"
#include "common/spec/search_space.h"
#include "common/spec/spec.h"
#include "server/dispatch/program_numbers.h"
#include "server/dispatch/width_job.h"
#include "server/search/shortening.h"

namespace kgp {

MeasureFinishing::MeasureFinishing(const v1::RunSpec& spec, const RunData& data, Findings& findings,
                                   QueueJob queue)
    : spec_(spec), data_(data), findings_(findings), queue_(std::move(queue)) {}

void MeasureFinishing::Score(std::vector<Program> programs,
                             std::function<void(const Scores&)> next) {
  ProgramNumbers numbering(programs.size());
  std::vector<Program> distinct;
  for (const Program& program : programs) {
    if (numbering.Add(program)) distinct.push_back(program);
  }
  const auto job = std::make_shared<ScoringJob>(distinct, data_.scored, data_.shards);
  queue_(job, [job, numbers = numbering.numbers(), scored = std::move(programs),
               go_on = std::move(next)] {
    const std::vector<Loss> losses = job->Losses();
    Scores scores;
    for (const size_t number : numbers) scores.push_back({scored[scores.size()], losses[number]});
    go_on(scores);
  });
}

void MeasureFinishing::TuneBaseline() {
  const auto job = std::make_shared<WidthJob>(data_.baseline_shard, data_.baseline_folds);
  queue_(job, [this, job] {
    findings_.baseline_width = job->BestWidth();
    Score({EuclideanMeasure(job->BestWidth())},
          [this](const Scores& scores) { findings_.baseline = scores.front(); });
  });
}

void MeasureFinishing::FitWidth() {
  const auto use = [this](double width) {
    findings_.width = width;
    Choose({EuclideanMeasure(width, HeadOf(spec_))});
  };
  if (spec_.width() > 0) {
    use(spec_.width());
    return;
  }
  const auto job = std::make_shared<WidthJob>(data_.width_shard, data_.width_folds, PaperWidths(),
                                              HeadOf(spec_));
  queue_(job, [job, use] { use(job->BestWidth()); });
}

void MeasureFinishing::Choose(const std::vector<Program>& finalists,
                              const std::vector<Program>& others) {
  std::vector<Program> programs = finalists;
  programs.insert(programs.end(), others.begin(), others.end());
  Score(std::move(programs), [this, count = finalists.size()](const Scores& scores) {
    // As in the search, one that fails comes after all that do not.
    const ScoredProgram& best = findings_.measure.emplace(
        std::ranges::min(std::span(scores).first(count), {}, [](const ScoredProgram& finalist) {
          return std::pair(finalist.loss.HasFailed(), finalist.loss.nmse);
        }));
    if (Searches(spec_)) AddToFront(scores);
    if (spec_.simplify() > 0) Shorten((1 + spec_.simplify()) * best.loss.nmse);
  });
}

void MeasureFinishing::Examine() {
  const auto job = std::make_shared<ScoringJob>(
      std::vector<Program>{findings_.measure.value_or(findings_.baseline).program}, data_.scored,
      data_.shards);
  queue_(job, [this, job] { findings_.predictions = job->first_predictions(); });
}

void MeasureFinishing::Shorten(double most_error) {
  if (!findings_.measure) return;
  const ScoredProgram& current = *findings_.measure;
  std::vector<Program> shorter = Shortenings(current.program);
  if (shorter.empty()) return;
  Score(std::move(shorter), [this, most_error, error = current.loss.nmse](const Scores& scores) {
    Population sound;
    for (const ScoredProgram& score : scores) {
      if (!score.loss.HasFailed()) sound.push_back({score.program, score.loss.nmse});
    }
    const std::optional<Individual> next = ChooseShortening(sound, error, most_error);
    if (!next) return;
    AddToFront({findings_.measure.emplace(ScoredProgram{next->program, {next->error}})});
    Shorten(most_error);
  });
}

void MeasureFinishing::AddToFront(const Scores& scores) {
  for (const ScoredProgram& score : scores) {
    if (!score.loss.HasFailed()) findings_.front.push_back({score.program, score.loss.nmse});
  }
  findings_.front = FrontOf(std::move(findings_.front));
}

}  // namespace kgp
