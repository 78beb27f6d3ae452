#include "client/output/score_tables.h"

#include "client/output/text_layout.h"
#include "common/base/text.h"

namespace kgp {
namespace {

class ScoreLines {
 public:
  ScoreLines(bool has_classes, std::string_view corner, bool has_constant_model)
      : label_width_(has_classes ? 34 : 18) {
    const std::string_view constant = has_classes ? "priors" : "mean";
    Add(corner, "model", has_classes ? "plain RBF" : "Euclidean",
        has_constant_model ? constant : "");
  }

  void AddReported(const v1::Summary& summary) {
    // Beside other SVM tools, "training" would suggest the rows that the machines were fitted to.
    const bool is_in_folds =
        summary.has_shares() && summary.error_kind() == v1::ERROR_KIND_TRAINING;
    const std::string kind = is_in_folds ? "cross-validated" : ErrorKindName(summary.error_kind());
    if (!summary.has_shares()) {
      Add(kind + " nmse", Figure(summary.fit().nmse()), Figure(summary.baseline().nmse()),
          Figure(summary.mean_nmse()));
      return AddStandardError(summary.fit().nmse_standard_error());
    }
    const auto add = [&](const char* name, auto score) {
      Add(kind + name, Figure((summary.fit().class_scores().*score)()),
          Figure((summary.baseline().class_scores().*score)()),
          Figure((summary.shares().*score)()));
    };
    add(" accuracy", &v1::ClassScores::accuracy);
    add(" balanced_accuracy", &v1::ClassScores::balanced_accuracy);
    add(" log_loss", &v1::ClassScores::log_loss);
    AddStandardError(summary.fit().log_loss_standard_error());
  }

  void AddBacktest(const v1::Fit& later) {
    if (later.has_class_scores()) {
      AddOwn("later accuracy", later.class_scores().accuracy());
      AddOwn("later log_loss", later.class_scores().log_loss());
      return AddStandardError(later.log_loss_standard_error());
    }
    AddOwn("later nmse", later.nmse());
    AddStandardError(later.nmse_standard_error());
  }

  void AddComparison(const std::string& prefix, const Comparison& scores) {
    const auto add = [&](const char* name, const auto& both, auto field) {
      Add(prefix + name, Figure(both.model.*field),
          scores.has_baseline ? Figure(both.baseline.*field) : "n/a");
    };
    if (scores.classes) {
      add("accuracy", *scores.classes, &ClassScores::accuracy);
      add("balanced_accuracy", *scores.classes, &ClassScores::balanced_accuracy);
      add("log_loss", *scores.classes, &ClassScores::log_loss);
      const struct {
        RankingScores model;
        RankingScores baseline;
      } rankings{scores.classes->model_ranking, scores.classes->baseline_ranking};
      add("auc", rankings, &RankingScores::auc);
      add("average_precision", rankings, &RankingScores::average_precision);
      add("brier", rankings, &RankingScores::brier);
      return;
    }
    add("nmse", scores, &Scores::nmse);
    add("rmse", scores, &Scores::rmse);
    add("mae", scores, &Scores::mae);
    add("r2", scores, &Scores::r2);
    add("bias", scores, &Scores::bias);
    if (!scores.distribution) return;
    AddOwn(fmt::format("{}coverage {:g}%", prefix, 100 * scores.distribution->level),
           scores.distribution->coverage);
    AddOwn(prefix + "crps", scores.distribution->crps);
    AddOwn(prefix + "log_density", scores.distribution->log_density);
  }

  const std::string& text() const { return text_; }

 private:
  void AddOwn(std::string_view label, double score) {
    text_ += fmt::format("{:<{}}{:>12}\n", label, label_width_, Figure(score));
  }

  void AddStandardError(double error) {
    if (error > 0) AddOwn("  standard error", error);
  }
  void Add(std::string_view label, std::string_view model, std::string_view baseline,
           std::string_view blind = "") {
    text_ += fmt::format("{:<{}}{:>12}{:>12}{:>{}}\n", label, label_width_, model, baseline, blind,
                         blind.empty() ? 0 : 12);
  }

  size_t label_width_;
  std::string text_;
};

size_t RowsOf(const Comparison& scores) {
  return scores.classes ? scores.classes->model.rows : scores.model.rows;
}

std::string CautionsOf(const Comparison& scores) {
  std::string text;
  if (scores.duplicate_rows > 0) {
    text +=
        fmt::format("Duplicates of training rows, which are easier than new ones: {} of the {}.\n",
                    Grouped(scores.duplicate_rows), Counted(RowsOf(scores), "scored row"));
  }
  if (scores.unanswered_rows > 0)
    text += fmt::format("Not scored, for want of a prediction: {}.\n",
                        Counted(scores.unanswered_rows, "more row"));
  return text;
}

}  // namespace

std::string ResultTable(const v1::Summary& summary, const std::optional<Comparison>& test) {
  ScoreLines lines(summary.has_shares(), "", true);
  lines.AddReported(summary);
  if (!summary.backtests().empty()) lines.AddBacktest(summary.backtests(0).fit());
  if (!test) return lines.text();
  lines.AddComparison("test ", *test);
  return lines.text() + CautionsOf(*test);
}

std::string FitNotes(const v1::Summary& summary) {
  if (summary.has_shares()) {
    std::string baseline =
        fmt::format("The plain RBF baseline has sigma {}.\n", Figure(summary.baseline_width()));
    if (!summary.fit().measure().starts_with("(svm")) return baseline;
    return fmt::format("The SVM has {}, and the dual objective {:.8g}.\n{}",
                       Counted(summary.support_vectors(), "support vector"),
                       summary.dual_objective(), baseline);
  }
  std::string text;
  if (summary.width() > 0) text += fmt::format("The model has width {}.\n", summary.width());
  text += fmt::format("The Euclidean baseline has width {}.\n", summary.baseline_width());
  if (summary.cells() > 1) {
    text +=
        fmt::format("The fit is approximate: it has {} overlapping partitions.\n", summary.cells());
  }
  return text;
}

std::string ComparisonTable(const Comparison& scores) {
  ScoreLines lines(scores.classes.has_value(), Counted(RowsOf(scores), "row"), false);
  lines.AddComparison("", scores);
  return lines.text() + CautionsOf(scores);
}

}  // namespace kgp
