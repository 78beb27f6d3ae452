#pragma once

#include <string>
#include <vector>

#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "tests/end_to_end/client_fixture.h"

namespace kgp {

// Its t.csv and new.csv have three classes, which overlap a little.
class ClassFixture : public ClientFixture {
 protected:
  ClassFixture() {
    folder.Write("t.csv", Labelled(ClassRows(180, 3, 1)));
    folder.Write("new.csv", Labelled(ClassRows(300, 3, 2)));
  }

  static Rows ClassRows(size_t count, size_t classes, uint32_t seed) {
    return InClasses(WithNoise(RandomRows(count, 3, seed), 1, 0.1, seed), classes);
  }

  static std::string Labelled(const Rows& source, const Words& labels = {"low", "mid", "top"}) {
    std::string csv = "f1,f2,f3,y\n";
    for (size_t row = 0; row < source.count(); ++row) {
      csv += fmt::format("{},{},{},{}\n", source.column(0)[row], source.column(1)[row],
                         source.column(2)[row], labels[static_cast<size_t>(source.targets()[row])]);
    }
    return csv;
  }

  // For text with no quotes.
  static std::vector<Words> CellsOf(const std::string& text, char delimiter = ',') {
    std::vector<Words> lines;
    for (const absl::string_view line : absl::StrSplit(text, '\n', absl::SkipEmpty()))
      lines.emplace_back(absl::StrSplit(line, delimiter));
    return lines;
  }

  Ending Fit(const Words& flags, const std::string& data = "t.csv") const {
    return Client(Words{"submit", data, "--json", "--out", "m.kgp", "--force"} + flags);
  }

  nlohmann::json ScoreOn(const std::string& data, const std::string& model = "m.kgp") const {
    return Client({"score", model, data, "--json"}).Lines("score").at(0);
  }

  const Words brief_search = {
      "--generations", "2", "--set", "tuning.full_evaluations=12", "--set", "tuning.evaluations=4"};
  const Words fixed_rbf = {"--preset", "svm", "--cost", "10", "--sigma", "1.5"};
};

}  // namespace kgp
