#include "client/commands/landscape.h"

#include <filesystem>

#include "client/commands/open_model.h"
#include "client/commands/out_file.h"
#include "client/research/walk_plot.h"
#include "common/base/text.h"
#include "common/data/schema.h"

namespace kgp {
namespace {

constexpr size_t kMaxPrograms = 100'000;

absl::Status Check(const LandscapeOptions& options) {
  namespace fs = std::filesystem;
  if (size_t{options.settings.walks} * options.settings.steps > kMaxPrograms) {
    return BadInput("walks times steps are over the limit of {}", Grouped(kMaxPrograms));
  }
  if (options.out_path.ends_with(".svg"))
    return BadInput("--out takes the table, and --svg the plot");
  if (!options.out_path.empty() && !options.svg_path.empty() &&
      fs::absolute(options.out_path).lexically_normal() ==
          fs::absolute(options.svg_path).lexically_normal()) {
    return BadInput("--out and --svg name the same file");
  }
  for (const std::string& path : {options.out_path, options.svg_path}) {
    if (!path.empty())
      KGP_RETURN_IF_ERROR(
          CheckOutFile(path, options.force, {options.model_path, options.data_path}));
  }
  return absl::OkStatus();
}

absl::StatusOr<Rows> ScoredRows(const LandscapeOptions& options, const v1::Model& model,
                                const Predictor& predictor, Console& console) {
  if (options.data_path.empty()) {
    if (!model.has_compact()) return predictor.training();
    return BadInput("{} holds no training rows. Name their file after it",
                    Printable(options.model_path));
  }
  KGP_ASSIGN_OR_RETURN(
      Examples examples,
      ReadExamples(FileFor(model.spec(), options.data_path, {}, console), model.schema()));
  for (size_t row = 0; row < examples.rows.count(); ++row) {
    const double exposure = examples.exposures.empty() ? 1 : examples.exposures[row];
    examples.rows.targets()[row] =
        Standardise(predictor.target(), examples.targets[row] / exposure);
  }
  examples.rows.weights() = examples.weights;
  return PreparedFor(predictor.program(), predictor.ranks(), std::move(examples.rows));
}

}  // namespace

absl::Status LandscapeCommand(const LandscapeOptions& options, Console& console) {
  KGP_RETURN_IF_ERROR(Check(options));
  KGP_ASSIGN_OR_RETURN(const OpenModel open, OpenModelOf({options.model_path}));
  KGP_ASSIGN_OR_RETURN(const Rows rows, ScoredRows(options, open.model, open.predictor, console));
  KGP_ASSIGN_OR_RETURN(
      const Landscape landscape,
      At(Printable(options.model_path),
         TakeWalks(open.model.spec(), open.predictor.program(), rows, options.settings)));
  const std::vector<double> means = landscape.Means();
  console.Note(fmt::format("Took {} of {} with the primitives of {}, scored on {}",
                           Counted(options.settings.walks, "walk"),
                           Counted(options.settings.steps, "mutation"), landscape.preset,
                           Counted(landscape.queries, "row")));
  console.Note(fmt::format(
      "Mean Canberra distance: {:.3f} at the start, {:.3f} after one step, {:.3f} at the end",
      means[0], means[1], means.back()));

  const std::string table = options.json ? WalksJson(landscape) : WalksCsv(landscape);
  if (options.out_path.empty()) {
    console.Result(table);
  } else {
    KGP_RETURN_IF_ERROR(WriteOutFile(options.out_path, options.force, table));
    console.Note("Saved the table to " + options.out_path);
  }
  if (options.svg_path.empty()) return absl::OkStatus();
  const std::string title = std::filesystem::path(options.model_path).stem().string();
  KGP_RETURN_IF_ERROR(WriteOutFile(options.svg_path, options.force, WalksSvg(landscape, title)));
  console.Note("Saved the plot to " + options.svg_path);
  return absl::OkStatus();
}

}  // namespace kgp
