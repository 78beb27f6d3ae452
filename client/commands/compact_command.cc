#include "client/commands/compact_command.h"

#include <cmath>
#include <optional>

#include "client/commands/out_file.h"
#include "client/commands/scoring.h"
#include "client/output/json_line.h"
#include "client/output/text_layout.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/model/model_file.h"

namespace kgp {
namespace {

// The NMSE or, for classes, the log loss of both models on the same rows.
struct AccuracyLost {
  size_t rows = 0;
  double full = 0;
  double compact = 0;
  std::optional<double> standard_error;
};

absl::StatusOr<AccuracyLost> LostOnFile(const OpenModel& open, const v1::Model& compact,
                                        const Examples& examples, size_t threads,
                                        Console& console) {
  KGP_ASSIGN_OR_RETURN(const Predictor predictor,
                       Predictor::Create(compact, compact.summary().fit()));
  // Both would warn of the same rows.
  Console quiet([](const v1::Diagnostic& /*diagnostic*/) {});
  KGP_ASSIGN_OR_RETURN(const ScoredFile before,
                       Compare(open.model, open.predictor, examples, {threads}, console));
  KGP_ASSIGN_OR_RETURN(const ScoredFile after,
                       Compare(compact, predictor, examples, {threads}, quiet));
  if (const size_t seen = before.comparison.duplicate_rows; seen > 0) {
    console.Warn(
        Diagnose("duplicate-rows",
                 fmt::format("the model was trained on {} of these {}, which favours the full one",
                             Grouped(seen), Counted(examples.rows.count(), "row"))));
  }
  const auto error = [](const Comparison& scores) {
    return (scores.classes ? std::optional(scores.classes->model.log_loss) : scores.model.nmse)
        .value_or(NAN);
  };
  return AccuracyLost{before.predictions.size(), error(before.comparison), error(after.comparison)};
}

std::string LostText(const AccuracyLost& lost, const std::string& rows_in_words, bool has_classes) {
  const std::string spread =
      lost.standard_error && lost.full > 0
          ? fmt::format(" (standard error {:.1f}%)", 100 * *lost.standard_error / lost.full)
          : "";
  const std::string change =
      lost.full > 0 ? fmt::format(", or by {:+.1f}%", 100 * ((lost.compact / lost.full) - 1)) : "";
  return Paragraph(fmt::format("On {}, the {} goes from {} to {}{}{}.", rows_in_words,
                               has_classes ? "log loss" : "NMSE", Figure(lost.full),
                               Figure(lost.compact), change, spread));
}

std::string CompactText(const Compaction& compaction, const std::optional<AccuracyLost>& on_file,
                        const std::string& data_path) {
  const v1::Compact& compact = compaction.model.compact();
  const bool has_classes = HasClasses(compaction.model.schema().target());
  std::string text = fmt::format("{} {} in for {}.\n", Counted(compact.prototypes(), "prototype"),
                                 compact.prototypes() == 1 ? "stands" : "stand",
                                 Counted(compact.training_rows(), "training row"));
  if (const std::optional<CompactionTrial>& trial = compaction.trial) {
    text += LostText(
        {0, trial->full_error, trial->compact_error, trial->standard_error},
        fmt::format("{} held out from trial fits on {}", Counted(trial->sample.rows.size(), "row"),
                    Grouped(trial->fitted_rows)),
        has_classes);
  } else {
    text += "The formula reads none of them, so no accuracy is lost.\n";
  }
  if (on_file)
    text += LostText(*on_file,
                     fmt::format("{} of {}", Counted(on_file->rows, "row"), FileName(data_path)),
                     has_classes);
  return text + '\n' +
         Paragraph(
             "The file holds no training row, target, id or line number. It still reveals the "
             "columns' names, their labels, each number's quantiles from its least to its "
             "greatest, about the least and the greatest target, and the prototypes. Each is the "
             "mean of three similar rows, or common cells that ten rows share. Its predictions say "
             "what such rows' targets are. This is no formal privacy guarantee.");
}

Json LostJson(const AccuracyLost& lost) {
  return {{"rows", lost.rows},
          {"full_error", lost.full},
          {"compact_error", lost.compact},
          {"standard_error", lost.standard_error ? Json(*lost.standard_error) : Json()}};
}

std::string CompactJson(const Compaction& compaction, const std::optional<AccuracyLost>& on_file,
                        const std::string& path, size_t bytes) {
  const std::optional<CompactionTrial>& trial = compaction.trial;
  return JsonLine("compact",
                  {{"model", path},
                   {"bytes", bytes},
                   {"prototypes", compaction.model.compact().prototypes()},
                   {"training_rows", compaction.model.compact().training_rows()},
                   {"trial", trial ? LostJson({trial->sample.rows.size(), trial->full_error,
                                               trial->compact_error, trial->standard_error})
                                   : Json()},
                   {"test", on_file ? LostJson(*on_file) : Json()}});
}

}  // namespace

absl::Status CompactCommand(const ModelOptions& options, Console& console) {
  KGP_RETURN_IF_ERROR(
      CheckOutFile(options.out_path, options.force, {options.model_path, options.data_path}));
  KGP_ASSIGN_OR_RETURN(const OpenModel open, OpenModelOf(options));
  std::optional<Examples> examples;
  if (!options.data_path.empty()) {
    KGP_ASSIGN_OR_RETURN(
        examples, ReadExamples(FileFor(open.model.spec(), options.data_path, options.file, console),
                               open.model.schema()));
  }
  KGP_ASSIGN_OR_RETURN(
      const Compaction compaction,
      At(options.model_path, Compact(open.model, open.predictor, options.prototypes)));
  std::optional<AccuracyLost> on_file;
  if (examples) {
    KGP_ASSIGN_OR_RETURN(on_file,
                         LostOnFile(open, compaction.model, *examples, options.threads, console));
  }
  const std::string bytes = EncodeModel(compaction.model);
  KGP_RETURN_IF_ERROR(WriteModelFile(options.out_path, options.force, bytes));
  console.Result(options.json ? CompactJson(compaction, on_file, options.out_path, bytes.size())
                              : CompactText(compaction, on_file, options.data_path) +
                                    fmt::format("Saved the model to {}, in {} kB\n",
                                                Printable(options.out_path),
                                                Grouped((bytes.size() + 999) / 1000)));
  return absl::OkStatus();
}

}  // namespace kgp
