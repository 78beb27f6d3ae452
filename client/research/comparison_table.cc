#include "client/research/comparison_table.h"

#include <algorithm>
#include <functional>
#include <vector>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "client/output/escapes.h"
#include "client/output/json_line.h"
#include "client/research/journal.h"
#include "common/base/text.h"
#include "common/spec/spec.h"

namespace kgp {
namespace {

constexpr double kSignificance = 0.05;

struct Line {
  std::string label;
  // It belongs to the method named above it.
  bool is_detail = false;
  std::vector<std::string> cells;
};

struct Grid {
  // The first is the header.
  std::vector<Line> lines;
  std::vector<std::string> notes;
};

std::string Figure(std::optional<double> value, int digits = 3) {
  return value ? fmt::format("{:.{}g}", *value, digits) : "n/a";
}

std::string Share(size_t part, size_t whole) {
  if (whole == 0) return "n/a";
  return fmt::format("{:.3g}%", 100 * static_cast<double>(part) / static_cast<double>(whole));
}

std::string WithWidths(const MethodSummary& cell) {
  if (cell.widths.empty()) return Figure(cell.best);
  const auto [least, most] = std::ranges::minmax(cell.widths);
  return fmt::format("{} ({}{})", Figure(cell.best), least,
                     least < most ? fmt::format("-{}", most) : "");
}

std::string WithDeviation(const MethodSummary& cell) {
  return fmt::format("{}{}{}", cell.test && cell.test->p < kSignificance ? "*" : "",
                     Figure(cell.mean),
                     cell.deviation ? fmt::format(" ({})", Figure(cell.deviation, 2)) : "");
}

void AddMethod(const Method& method, const std::vector<MethodSummary>& cells, Grid& grid) {
  const auto add = [&](const std::string& label, bool is_detail,
                       const std::function<std::string(const MethodSummary&)>& text) {
    Line& line = grid.lines.emplace_back(Line{label, is_detail});
    for (const MethodSummary& cell : cells) line.cells.push_back(text(cell));
  };
  if (Searches(method.spec)) {
    size_t most = 0;
    for (const MethodSummary& cell : cells)
      most = std::max(most, cell.runs / std::max<size_t>(1, cell.splits));
    add(method.name, false, [](const MethodSummary&) { return ""; });
    add(fmt::format("best of {}", most), true,
        [](const MethodSummary& cell) { return Figure(cell.best); });
    add("mean", true, WithDeviation);
  } else {
    add(method.name, false, WithWidths);
  }
  if (std::ranges::any_of(cells, [](const MethodSummary& cell) { return cell.test.has_value(); })) {
    add("p", true,
        [](const MethodSummary& cell) { return cell.test ? Figure(cell.test->p, 2) : "n/a"; });
  }
  const auto has_pathology = [](const MethodSummary& cell) {
    return cell.large + cell.infinite > 0;
  };
  if (method.spec.predictor() == "direct" || std::ranges::any_of(cells, has_pathology)) {
    add("1,000 or more", true,
        [](const MethodSummary& cell) { return Share(cell.large, cell.runs); });
    add("infinite", true,
        [](const MethodSummary& cell) { return Share(cell.infinite, cell.runs); });
  }
}

Grid GridOf(const Experiment& experiment, const ExperimentSummary& summary) {
  Grid grid{{{"test NMSE", false, experiment.tables}}};
  for (size_t method = 0; method < experiment.methods.size(); ++method)
    AddMethod(experiment.methods[method], summary.cells[method], grid);
  const auto has = [&grid](std::string_view label) {
    return std::ranges::count(grid.lines, label, &Line::label) > 0;
  };
  if (std::ranges::any_of(experiment.methods, FitsWidth, &Method::spec))
    grid.notes.emplace_back("In brackets after a Euclidean error: the chosen widths.");
  if (has("mean")) {
    grid.notes.emplace_back("The best run of each split is the one with the least training error.");
    grid.notes.emplace_back(
        "Means are of the finite errors, with their standard deviation in brackets.");
  }
  if (const uint32_t splits = experiment.runs.back().split; splits > 1)
    grid.notes.push_back(fmt::format("Every figure is over {} splits.", splits));
  if (summary.reference && has("p")) {
    grid.notes.push_back(
        fmt::format("p is of Student's two-tailed t-test against {}, and * marks p < {}.",
                    experiment.methods[*summary.reference].name, kSignificance));
  }
  return grid;
}

std::string AsText(const Grid& grid) {
  std::vector<size_t> widths(1 + grid.lines.front().cells.size());
  for (const Line& line : grid.lines) {
    widths[0] = std::max(widths[0], Printable(line.label).size() + (line.is_detail ? 2 : 0));
    for (size_t cell = 0; cell < line.cells.size(); ++cell)
      widths[cell + 1] = std::max(widths[cell + 1], Printable(line.cells[cell]).size());
  }
  std::string text;
  for (const Line& line : grid.lines) {
    text += fmt::format("{:{}}", (line.is_detail ? "  " : "") + Printable(line.label), widths[0]);
    for (size_t cell = 0; cell < line.cells.size(); ++cell)
      text += fmt::format("  {:{}}", Printable(line.cells[cell]), widths[cell + 1]);
    absl::StripTrailingAsciiWhitespace(&text);
    text += '\n';
  }
  if (!grid.notes.empty()) text += '\n';
  for (const std::string& note : grid.notes) text += Printable(note) + '\n';
  return text;
}

std::string AsMarkdown(const Grid& grid) {
  std::string text;
  for (const Line& line : grid.lines) {
    text += fmt::format("| {}{} |", line.is_detail ? "&emsp;" : "", MarkdownText(line.label));
    for (const std::string& cell : line.cells) text += fmt::format(" {} |", MarkdownText(cell));
    text += '\n';
    if (&line != &grid.lines.front()) continue;
    for (size_t column = 0; column <= line.cells.size(); ++column) text += "| --- ";
    text += "|\n";
  }
  if (!grid.notes.empty()) text += '\n';
  for (const std::string& note : grid.notes) text += MarkdownText(note) + '\n';
  return text;
}

// It needs no package.
std::string AsLatex(const Grid& grid) {
  std::string text = fmt::format("\\begin{{tabular}}{{l{}}}\n\\hline\n",
                                 std::string(grid.lines.front().cells.size(), 'r'));
  for (const Line& line : grid.lines) {
    text += (line.is_detail ? "\\quad " : "") + LatexText(line.label);
    for (const std::string& cell : line.cells) text += " & " + LatexText(cell);
    text += &line == &grid.lines.front() ? " \\\\\n\\hline\n" : " \\\\\n";
  }
  text += "\\hline\n\\end{tabular}\n\n";
  for (const std::string& note : grid.notes) text += LatexText(note) + '\n';
  return text;
}

std::string RunLine(const Experiment& experiment, const PlannedRun& run, const RunScores& scores) {
  return JsonLine("experiment_run", {{"table", experiment.tables[run.table]},
                                     {"method", experiment.methods[run.method].name},
                                     {"split", run.split},
                                     {"run", run.run},
                                     {"split_seed", run.split_seed},
                                     {"seed", run.seed},
                                     {"generations", scores.generations},
                                     {"size", scores.size},
                                     {"width", scores.width > 0 ? Json(scores.width) : Json()},
                                     {"training_nmse", scores.training_nmse},
                                     {"test_nmse", scores.test_nmse},
                                     {"baseline_test_nmse", scores.baseline_test_nmse},
                                     {"pathology", PathologyOf(scores)},
                                     {"measure", scores.measure}});
}

std::string AsJson(const Experiment& experiment, const ExperimentSummary& summary) {
  std::string text;
  for (const PlannedRun& run : experiment.runs) {
    if (run.scores) text += RunLine(experiment, run, *run.scores);
  }
  for (size_t method = 0; method < experiment.methods.size(); ++method) {
    for (size_t table = 0; table < experiment.tables.size(); ++table) {
      const MethodSummary& cell = summary.cells[method][table];
      Json test;
      if (cell.test && summary.reference) {
        test = {{"against", experiment.methods[*summary.reference].name},
                {"t", cell.test->t},
                {"degrees_of_freedom", cell.test->degrees_of_freedom},
                {"p", cell.test->p}};
      }
      text += JsonLine("experiment_summary", {{"table", experiment.tables[table]},
                                              {"method", experiment.methods[method].name},
                                              {"runs", cell.runs},
                                              {"best", JsonOrNull(cell.best)},
                                              {"mean", JsonOrNull(cell.mean)},
                                              {"deviation", JsonOrNull(cell.deviation)},
                                              {"widths", cell.widths},
                                              {"large_runs", cell.large},
                                              {"infinite_runs", cell.infinite},
                                              {"t_test", test}});
    }
  }
  return text;
}

}  // namespace

std::string ComparisonTable(const Experiment& experiment, const ExperimentSummary& summary,
                            TableFormat format) {
  if (format == TableFormat::kJson) return AsJson(experiment, summary);
  const Grid grid = GridOf(experiment, summary);
  if (format == TableFormat::kMarkdown) return AsMarkdown(grid);
  return format == TableFormat::kLatex ? AsLatex(grid) : AsText(grid);
}

}  // namespace kgp
