#include "client/research/journal.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <optional>
#include <vector>

#include <absl/strings/numbers.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "client/io/csv.h"
#include "client/io/numbers.h"
#include "client/output/escapes.h"
#include "common/base/hash.h"
#include "common/base/text.h"

namespace kgp {
namespace {

constexpr std::array kColumns = {"table",      "method",        "split",       "run",
                                 "split_seed", "seed",          "generations", "size",
                                 "width",      "training_nmse", "test_nmse",   "baseline_test_nmse",
                                 "pathology",  "measure",       "key"};
constexpr size_t kFirstScore = 6;
constexpr size_t kCheckLength = 8;

std::string ScoreCells(const RunScores& scores) {
  return fmt::format("{},{},{},{},{},{},{},{}", scores.generations, scores.size,
                     scores.width > 0 ? fmt::to_string(scores.width) : "", scores.training_nmse,
                     scores.test_nmse, scores.baseline_test_nmse, PathologyOf(scores),
                     CsvProgram(scores.measure));
}

// The check shows scores that were edited, or that a spreadsheet has rounded.
std::string CheckedKey(const std::string& key, const RunScores& scores) {
  return fmt::format("{}-{}", key, ContentHash(key + ScoreCells(scores)).substr(0, kCheckLength));
}

// A cell that cannot be read becomes zero, and so fails the check.
RunScores ScoresOf(const std::vector<std::string>& cells) {
  auto next = cells.begin() + kFirstScore;
  RunScores scores;
  for (uint32_t* count : {&scores.generations, &scores.size}) {
    if (!absl::SimpleAtoi(*next++, count)) *count = 0;
  }
  for (double* number :
       {&scores.width, &scores.training_nmse, &scores.test_nmse, &scores.baseline_test_nmse}) {
    *number = *next == "inf" ? INFINITY : ParseNumber(*next).value_or(0);
    ++next;
  }
  scores.measure = next[1];
  return scores;
}

using RunsByKey = std::multimap<std::string, PlannedRun*>;

absl::Status TakeRow(const std::vector<std::string>& cells, const RunsByKey& runs) {
  if (cells.size() != kColumns.size()) return BadInput("the row is damaged");
  const std::string key = cells.back().substr(0, cells.back().find('-'));
  const RunScores scores = ScoresOf(cells);
  if (cells.back() != CheckedKey(key, scores))
    return BadInput("the row has changed since kgp wrote it");
  const auto [first, last] = runs.equal_range(key);
  if (first == last) {
    return BadInput(
        "this experiment has no such run as {}, {}, split {}, run {}, or makes it with other "
        "settings, data or another version of kgp",
        Printable(cells[0]), Printable(cells[1]), Printable(cells[2]), Printable(cells[3]));
  }
  for (auto entry = first; entry != last; ++entry) entry->second->scores = scores;
  return absl::OkStatus();
}

}  // namespace

std::string_view PathologyOf(const RunScores& scores) {
  if (!std::isfinite(scores.test_nmse)) return "infinite";
  return scores.test_nmse >= kPathologicalError ? "large" : "none";
}

std::string JournalCsv(const Experiment& experiment) {
  std::string csv = fmt::format("{}\n", fmt::join(kColumns, ","));
  for (const PlannedRun& run : experiment.runs) {
    if (!run.scores) continue;
    csv += fmt::format("{},{},{},{},{},{},{},{}\n", CsvText(experiment.tables[run.table]),
                       CsvText(experiment.methods[run.method].name), run.split, run.run,
                       run.split_seed, run.seed, ScoreCells(*run.scores),
                       CheckedKey(run.key, *run.scores));
  }
  return csv;
}

absl::Status ReadJournal(const std::string& path, Experiment& experiment) {
  RunsByKey runs;
  for (PlannedRun& run : experiment.runs) runs.emplace(run.key, &run);
  bool has_header = false;
  absl::Status first_fault;
  KGP_ASSIGN_OR_RETURN(const auto source, TextSource::Open(path, /*encoding=*/""));
  KGP_RETURN_IF_ERROR(ReadCsv(*source, Pass::kLast, {}, [&](const Record& record) {
    if (record.IsEmpty()) return absl::OkStatus();
    if (has_header) first_fault.Update(At(LineOf(path, record.line), TakeRow(record.cells, runs)));
    has_header = has_header || std::ranges::equal(record.cells, kColumns);
    return has_header
               ? absl::OkStatus()
               : BadInput("{} exists, and its header is not an experiment's", Printable(path));
  }));
  return first_fault;
}

}  // namespace kgp
