#include "client/explain/model_facts.h"

#include <fmt/format.h>

#include "client/io/header.h"
#include "client/output/formula.h"
#include "client/output/json_line.h"
#include "client/output/reporter.h"
#include "client/output/scores_json.h"
#include "common/base/text.h"
#include "common/data/classes.h"
#include "common/data/preprocessing.h"
#include "common/model/references.h"
#include "common/spec/spec_json.h"

namespace kgp {

std::string ScoredRowsInWords(v1::ErrorKind kind, size_t rows) {
  if (kind == v1::ERROR_KIND_HELD_OUT)
    return Counted(rows, "held-out row") + ", which the search never saw";
  if (kind == v1::ERROR_KIND_VALIDATION)
    return Counted(rows, "validation row") + ", on which the result was picked";
  return Counted(rows, "training row") + ", each predicted from other rows";
}

std::vector<TextRow> FactsOf(const v1::Model& model) {
  const v1::Summary& summary = model.summary();
  std::vector<TextRow> facts = {

      {"made by", "kgp " + model.kgp_version()},
      {"preset", fmt::format("{}, seed {}", model.spec().preset(), model.spec().seed())},
      {"target", model.schema().target().name()},
      {"features", fmt::format("{}, from {}", Grouped(model.schema().features_size()),
                               Counted(SourceColumns(model.schema()).size(), "column"))},
      {"rows embedded", model.has_compact()
                            ? fmt::format("none: it has {} in place of the {}",
                                          Counted(model.compact().prototypes(), "prototype"),
                                          Counted(TrainingRowCount(model), "training row"))
                            : fmt::format("{}: the model file holds every training row{}",
                                          Grouped(model.rows().count()),
                                          model.origins().ids().empty() ? "" : ", and its id")},
      {"data hash", model.data_hash()},
      {"scored on", ScoredRowsInWords(summary.error_kind(), summary.scored_rows())}};
  if (const v1::Fit& fit = summary.fit(); fit.nmse_standard_error() > 0) {
    facts.push_back({"standard error", fit.has_class_scores()
                                           ? Figure(fit.log_loss_standard_error()) + " in log loss"
                                           : Figure(fit.nmse_standard_error()) + " in nmse"});
  }
  if (const std::optional<BacktestWords> words = BacktestInWords(summary, model.schema())) {
    const v1::Fit& later = summary.backtests(0).fit();
    facts.push_back(
        {"later rows", fmt::format("{}, after {}",
                                   later.has_class_scores()
                                       ? "log loss " + Figure(later.class_scores().log_loss())
                                       : "nmse " + Figure(later.nmse()),
                                   words->cut)});
  }
  if (model.schema().weight_is_exposure()) facts.push_back({"exposure", model.schema().weight()});
  if (!HasClasses(model.schema().target())) {
    facts.push_back({"range", std::string(RangeInWords(model.schema().target().range()))});
    facts.push_back(
        {"nmse", fmt::format("{}, beside {} for Euclidean distance", Figure(summary.fit().nmse()),
                             Figure(summary.baseline().nmse()))});
    return facts;
  }
  const auto beside = [&summary](auto score) {
    return fmt::format("{}, beside {} for a plain RBF kernel",
                       Figure((summary.fit().class_scores().*score)()),
                       Figure((summary.baseline().class_scores().*score)()));
  };
  facts.insert(facts.end(), {{"accuracy", beside(&v1::ClassScores::accuracy)},
                             {"log loss", beside(&v1::ClassScores::log_loss)},
                             {"classes", Listed(LabelsOf(model.schema().target()))},
                             {"support vectors", Grouped(summary.support_vectors())},
                             {"dual objective", fmt::format("{:.8g}", summary.dual_objective())}});
  return facts;
}

std::string FactsText(const v1::Model& model, unsigned format_version) {
  std::vector<TextRow> facts = FactsOf(model);
  facts.insert(facts.begin(), {"format", std::to_string(format_version)});
  // The JSON's escapes leave some control characters as they are.
  return fmt::format("{}\nSpec:\n{}\n", Aligned(facts),
                     Json::parse(SpecToJson(model.spec())).dump(2, ' ', /*ensure_ascii=*/true));
}

std::string FactsJson(const v1::Model& model, unsigned format_version) {
  const v1::Summary& summary = model.summary();
  std::vector<std::string> features;
  for (const v1::Column& feature : model.schema().features())
    features.push_back(FeatureName(feature));
  Json fields = {{"format_version", format_version},
                 {"kgp_version", model.kgp_version()},
                 {"target", model.schema().target().name()},
                 {"features", features},
                 {"rows", model.rows().count()},
                 {"training_rows", TrainingRowCount(model)},
                 {"prototypes", model.compact().prototypes()},
                 {"data_hash", model.data_hash()}};
  fields.update(FitJson(summary, summary.fit()));
  fields.update(BacktestJson(summary, model.schema()));
  fields["target_range"] = RangeJson(model.schema().target());
  fields["baseline"] = FitJson(summary, summary.baseline());
  fields["baseline"]["width"] = summary.baseline_width();
  fields["mean_nmse"] = summary.mean_nmse();
  fields["cells"] = std::max(summary.cells(), 1U);
  fields.update(SvmJson(summary, model.schema().target()));
  fields["spec"] = Json::parse(SpecToJson(model.spec()));
  return JsonLine("info", fields);
}

}  // namespace kgp
