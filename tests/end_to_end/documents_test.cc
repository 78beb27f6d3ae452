// What leaves kgp for other programs: the report in a browser, the export in Python, and LaTeX.
#include <cmath>

#include <absl/strings/escaping.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <unistd.h>

#include "tests/end_to_end/client_fixture.h"

namespace kgp {
namespace {

using testing::HasSubstr;
using testing::Not;

// It looks at the report in a frame, and leaves what it saw as its own text.
constexpr std::string_view kInspector = R"(<iframe src="r.html" width="1000" height="800"></iframe>
<script>
onload = () => {
  const page = frames[0].document;
  const all = (selector) => [...page.querySelectorAll(selector)];
  const sum = (selector) => all(selector).reduce((total, cell) => total + +cell.textContent, 0);
  const seen = {
    confused: sum("#confusion td[class]"),
    right: sum("#confusion td.right"),
    title: page.title,
    text: page.body.innerText,
    foreign: all("script, img, link, iframe, a, b, [src], [href], [onerror]").length,
    sections: all("section").map((section) => section.id),
    scores: all("#scores td").map((cell) => cell.textContent),
    columns: all("#importance tr").map((row) => row.cells[0].textContent),
    charts: all("svg").filter((svg) => svg.getBoundingClientRect().height > 150).map((svg) => ({
      name: svg.getAttribute("aria-label"),
      text: svg.textContent,
      dots: svg.querySelectorAll("circle").length,
      lines: svg.querySelectorAll(".series polyline").length})),
    collisions: all("svg").flatMap((svg) => {
      const boxes = [...svg.querySelectorAll("text")].map((text) => [text.textContent, text.getBoundingClientRect()]);
      const touch = (a, b) => a.left < b.right && b.left < a.right && a.top + 2 < b.bottom && b.top + 2 < a.bottom;
      return boxes.flatMap(([text, box], place) =>
        boxes.slice(0, place).filter(([, other]) => touch(box, other)).map(([other]) => text + " " + other));
    }),
    overflows: page.documentElement.scrollWidth > frames[0].innerWidth};
  document.body.textContent = "#" + btoa(unescape(encodeURIComponent(JSON.stringify(seen)))) + "#";
};
</script>)";

class DocumentsTest : public ClientFixture {
 protected:
  DocumentsTest() {
    folder.Write("t.csv", Table(rows));
    folder.Write("new.csv", Table(RandomRows(40, 3, 2)) + "x,0.5,,unseen,2024-02-01,5%,yes,1\n");
  }

  // Every name, label and id tries to be more than text. Some numbers and labels are missing.
  static std::string Table(const Rows& source) {
    std::string csv =
        "=1+1,<script>alert(1)</script>,\\input{x} $_#&,\"a "
        "\"\"b\"\"'''\n\x1b[31m\",sold,rate,garden,"
        "</title><img src=x onerror=alert(1)>\n";
    const Words labels = {"</text><b>", "\"\"\"\"\"\"\");import os#\"", "\\end{flushleft}\x1b]0;\a",
                          ""};
    for (size_t row = 0; row < source.count(); ++row) {
      csv += fmt::format("\x1b[2J{},{},{},{},2024-01-{:02},{}%,{},{}\n", row, source.column(0)[row],
                         row % 9 == 0 ? "" : fmt::to_string(source.column(2)[row]), labels[row % 4],
                         1 + (row * 7 % 28), row * 3 % 11, row % 3 == 0 ? "yes" : "no",
                         std::exp(source.targets()[row] / 3) + static_cast<double>(row % 4));
    }
    return csv;
  }

  nlohmann::json Fit(const Words& flags) const {
    return Client(Words{"submit", "t.csv", "--id", "1", "--json", "--out", "m.kgp", "--force"} +
                  flags)
        .Result();
  }

  nlohmann::json ReportInBrowser(const Words& data) const {
    EXPECT_THAT(Client(Words{"report", "m.kgp", "--out", "r.html", "--force"} + data),
                ExitsWith(0));
    folder.Write("inspect.html", kInspector);
    Words command = {"chromium",
                     "--headless",
                     "--disable-gpu",
                     "--disable-quic",
                     "--no-first-run",
                     "--disable-background-networking",
                     "--disable-component-update",
                     "--disable-sync",
                     "--user-data-dir=profile",
                     "--allow-file-access-from-files",
                     "--dump-dom",
                     "file://" + folder.Path("inspect.html")};
    if (geteuid() == 0) command.emplace_back("--no-sandbox");
    const Ending ending = Process(folder, command).Wait();
    const Words parts = absl::StrSplit(ending.out, '#');
    std::string seen;
    EXPECT_TRUE(parts.size() == 3 && absl::Base64Unescape(parts[1], &seen)) << ending;
    return nlohmann::json::parse(seen);
  }

  void ExpectNoEscapes(const Words& command) const {
    const Ending ending = Client(command);
    EXPECT_THAT(ending, ExitsWith(0));
    EXPECT_NE(ending.out, "") << command[0];
    EXPECT_EQ((ending.out + ending.err).find_first_of("\x1b\a"), std::string::npos) << command[0];
  }

  Ending RunPython() const {
    return Process(folder, {KGP_TEST_PYTHON, "-I", "m.py", "new.csv"}).Wait();
  }

  static std::vector<double> NumbersIn(const std::string& csv) {
    std::vector<double> values;
    for (const absl::string_view line : absl::StrSplit(csv, '\n', absl::SkipEmpty())) {
      if (line != "prediction") values.push_back(std::stod(std::string(line)));
    }
    return values;
  }

  // Returns what the export said.
  std::string ExpectPythonToMatch(const Words& flags) const {
    Fit(flags);
    const Ending exported = Client({"export", "m.kgp", "--out", "m.py", "--force"});
    const Ending ending = RunPython();
    EXPECT_THAT(ending.err,
                testing::MatchesRegex("warning: column [^\n]*: a label is not one [^\n]*\n"));
    // The target's deviation is over 1.
    EXPECT_THAT(NumbersIn(ending.out),
                testing::Pointwise(testing::DoubleNear(1e-4), Predict("m.kgp", "new.csv")))
        << flags.back();
    return exported.err;
  }

  const Words brief = {"--generations", "2", "--set", "tuning.full_evaluations=15", "--set",
                       "tuning.rows=60"};
};

TEST_F(DocumentsTest, ABrowserShowsTheWholeReportAndRunsNothing) {
  const nlohmann::json result = Fit(brief);
  const nlohmann::json page = ReportInBrowser({"new.csv"});
  EXPECT_EQ(page["title"], "A model of </title><img src=x onerror=alert(1)>");
  EXPECT_EQ(page["foreign"], 0);
  EXPECT_EQ(page["overflows"], false);
  EXPECT_EQ(page["sections"],
            Words({"scores", "fit", "coverage", "importance", "effects", "interactions", "reasons",
                   "similarity", "formula", "search", "facts"}));
  EXPECT_THAT(page["text"], HasSubstr("“<script>alert(1)</script>”"));
  EXPECT_THAT(page["columns"].get<Words>(), testing::Contains("\\input{x} $_#&"));

  const nlohmann::json score = Client({"score", "m.kgp", "new.csv", "--json"}).Lines("score").at(0);
  const auto figure = [](double value) { return fmt::format("{:.4g}", value); };
  EXPECT_EQ(page["scores"][0], figure(score["rmse"]));
  EXPECT_EQ(page["scores"][1], figure(score["baseline"]["rmse"]));
  EXPECT_EQ(page["scores"][18], figure(result["held_out"]["nmse"]));

  const nlohmann::json& charts = page["charts"];
  ASSERT_EQ(charts.size(), 2U + 2 + 6 + 1 + 2);
  EXPECT_EQ(charts[0]["dots"], 41);
  EXPECT_EQ(charts[1]["dots"], 41);
  EXPECT_THAT(charts.dump(), testing::AllOf(HasSubstr("</text><b>"), HasSubstr("2024-01-")));
  EXPECT_EQ(charts[10]["name"], "A map of the rows under the learned similarity");
  EXPECT_EQ(charts[11]["lines"], 3);
  EXPECT_EQ(charts[12]["dots"], result["front"].size());

  EXPECT_EQ(ReportInBrowser({})["charts"][0]["dots"], result["held_out"]["rows"]);
}

TEST_F(DocumentsTest, ABrowserShowsShortPricesAndNoLabelsThatRunTogether) {
  std::string csv = "id,sold,serial,price\n";
  for (int row = 0; row < 120; ++row)
    csv += fmt::format("{},2024-01-{:02} {:02}:00,{},${}\n", row, 1 + (row % 3), row % 24,
                       10'000'000 + (row * 7 % 50), 300'000 + (row * 7 % 50 * 45'000) + row);
  folder.Write("t.csv", csv);
  Fit(brief);
  const nlohmann::json page = ReportInBrowser({});
  EXPECT_EQ(page["collisions"], nlohmann::json::array());
  EXPECT_THAT(page["charts"][0]["text"], HasSubstr("$1.5M"));
}

TEST_F(DocumentsTest, ABrowserShowsAClassifiersConfusionAndCalibration) {
  // The classes' labels try to be more than text too.
  const nlohmann::json result = Fit(brief + Words{"--target", "4"});
  const nlohmann::json page = ReportInBrowser({"new.csv"});
  EXPECT_EQ(page["foreign"], 0);
  EXPECT_EQ(page["overflows"], false);
  EXPECT_EQ(page["sections"],
            Words({"scores", "confusion", "thresholds", "calibration", "importance", "effects",
                   "interactions", "reasons", "similarity", "formula", "search", "facts"}));
  EXPECT_EQ(page["charts"][0]["name"], "ROC curve");
  EXPECT_EQ(page["charts"][0]["lines"], 3);
  EXPECT_EQ(page["charts"][3]["name"], "Calibration");
  EXPECT_GE(page["charts"][3]["dots"], 2);
  EXPECT_THAT(page["text"],
              testing::AllOf(HasSubstr("</text><b>"), HasSubstr("(no class of the model)")));

  const nlohmann::json score = Client({"score", "m.kgp", "new.csv", "--json"}).Lines("score").at(0);
  EXPECT_EQ(page["confused"], score["rows"]);
  EXPECT_DOUBLE_EQ(page["right"].get<double>() / page["confused"].get<double>(), score["accuracy"]);
  const nlohmann::json own = ReportInBrowser({});
  EXPECT_DOUBLE_EQ(own["right"].get<double>() / own["confused"].get<double>(),
                   result["held_out"]["accuracy"]);
  for (const Words& command :
       {Words{"explain", "m.kgp"}, Words{"explain", "m.kgp", "new.csv", "--formula"},
        Words{"info", "m.kgp"}, Words{"export", "m.kgp", "--format", "latex"},
        Words{"predict", "m.kgp", "new.csv", "--probabilities", "--contributions", "--reasons",
              "9"}})
    ExpectNoEscapes(command);
}

TEST_F(DocumentsTest, PythonMatchesAClassifiersLabelsAndProbabilities) {
  for (const Words& flags : {brief + Words{"--target", "4"},
                             Words{"--target", "garden", "--measure",
                                   "(svm-balanced 1 (power 3 (shift 1 (each (dot value)))))"}}) {
    Fit(flags);
    Client({"export", "m.kgp", "--out", "m.py", "--force"});
    const Ending python =
        Process(
            folder,
            {KGP_TEST_PYTHON, "-c",
             "import json, m; t = m.read_csv('new.csv'); print(json.dumps([m.predict(t).tolist(), "
             "m.predict_proba(t).tolist(), m.CLASSES]))"})
            .Wait();
    const nlohmann::json theirs = nlohmann::json::parse(python.out);
    const auto own =
        Client({"predict", "m.kgp", "new.csv", "--probabilities", "--json"}).Lines("prediction");
    ASSERT_EQ(theirs[0].size(), own.size());
    for (size_t row = 0; row < own.size(); ++row) {
      EXPECT_EQ(theirs[0][row], own[row]["prediction"]);
      EXPECT_NEAR(theirs[1][row][1], own[row]["probabilities"][theirs[2][1].get<std::string>()],
                  1e-6);
    }
  }
  EXPECT_EQ(RunPython().out, Client({"predict", "m.kgp", "new.csv"}).out);
}

TEST_F(DocumentsTest, PythonGivesNumericLabelsAsNumbers) {
  folder.Write("t.csv", "x,y\n1,-1\n2,-1\n3,-1\n7,+1\n8,+1\n9,+1\n");
  Client({"submit", "t.csv", "--kernel", "linear", "--cost", "1", "--out", "m.kgp"});
  Client({"export", "m.kgp", "--out", "m.py"});
  EXPECT_EQ(
      Process(folder, {KGP_TEST_PYTHON, "-c", "import m; print(m.predict([[0], [9]]).tolist())"})
          .Wait()
          .out,
      "[-1, 1]\n");
}

TEST_F(DocumentsTest, PythonIsQuietWhenItsReaderHasGone) {
  folder.Write("t.csv", "x,y\n1,2\n2,4\n3,5\n7,1\n8,0\n9,3\n");
  folder.Write("new.csv", "x\n" + absl::StrJoin(Words(20'000, "1.5"), "\n"));
  Client({"submit", "t.csv", "--preset", "euclidean", "--out", "m.kgp"});
  Client({"export", "m.kgp", "--out", "m.py"});
  const Ending ending =
      Process(folder, {"/bin/bash", "-c", "\"$0\" m.py new.csv | head -1; echo $PIPESTATUS",
                       KGP_TEST_PYTHON})
          .Wait();
  EXPECT_EQ(ending.out, "prediction\n141\n");
  EXPECT_EQ(ending.err, "");
}

TEST_F(DocumentsTest, PythonMatchesAutoWithEachPredictor) {
  for (const Words& flags :
       {Words{"--predictor", "ridge"}, Words{"--predictor", "average"},
        Words{"--predictor", "local-linear"},
        Words{"--target-transform", "log", "--na", "3%", "--set", "exact_rows=100"}}) {
    EXPECT_THAT(ExpectPythonToMatch(brief + flags), Not(HasSubstr("may differ")));
  }
}

TEST_F(DocumentsTest, PythonMatchesEuclideanAndTheMeasuresOfTable5) {
  EXPECT_THAT(ExpectPythonToMatch({"--preset", "euclidean"}), Not(HasSubstr("may differ")));
  for (const std::string body :
       {"(add (sqrdiff (sub -0.962 (absdiff b a)) (exp (absdiff a b))) (mul acc 0.524))",
        "(sub (sub (add (log acc) acc) (absdiff a b)) (absdiff a b))"}) {
    EXPECT_THAT(ExpectPythonToMatch({"--measure", "(reduce (zip x0 x) " + body + ")"}),
                HasSubstr("may differ"));
    EXPECT_THAT(folder.Read("m.py"), testing::StartsWith("# Warning: "));
  }
}

TEST_F(DocumentsTest, PythonReadsPaddingGapsAndRepeatedNamesAsPredictDoes) {
  folder.Write("t.csv", "x,x,k,y\n1,5,u,1\n2,3,v,2\n3,4,w,3\n4,1,u,4\n5,2,v,5\n,9,w,6\n");
  const auto check = [&](const Words& flags, const std::string& queries, size_t count) {
    folder.Write("new.csv", queries);
    Client(Words{"submit", "t.csv", "--preset", "euclidean", "--width", "1", "--out", "m.kgp",
                 "--force"} +
           flags);
    Client({"export", "m.kgp", "--out", "m.py", "--force"});
    const std::vector<double> values = NumbersIn(RunPython().out);
    EXPECT_EQ(values.size(), count);
    EXPECT_THAT(values, testing::Pointwise(testing::DoubleNear(1e-4), Predict("m.kgp", "new.csv")));
  };
  check({}, "x,x, k\n1, 2, \"v\"\n", 1);
  check({"--feature", "1"}, "x\n1\n\"\"\nNA\n2\n", 4);
  folder.Write("new.csv", "x\n7_7\n");
  EXPECT_THAT(RunPython(), ExitsWith(2, "cannot read '7_7'"));
}

TEST_F(DocumentsTest, NamesStayTextInLatexAndInTheTerminal) {
  Fit({"--preset", "euclidean"});
  const std::string latex = Client({"export", "m.kgp", "--format", "latex"}).out;
  EXPECT_THAT(latex, HasSubstr(R"(\textbackslash{}input\{x\} \$\_\#\&)"));
  EXPECT_THAT(latex, Not(HasSubstr("\\input")));
  EXPECT_EQ(latex.find("\\end{"), latex.rfind("\\end{"));
  for (const Words& command :
       {Words{"explain", "m.kgp", "new.csv"}, Words{"explain", "m.kgp", "new.csv", "--json"},
        Words{"info", "m.kgp"}, Words{"export", "m.kgp", "--format", "latex"},
        Words{"export", "m.kgp", "--format", "python"},
        Words{"refit", "m.kgp", "new.csv", "--out", "n.kgp"}}) {
    ExpectNoEscapes(command);
  }
}

}  // namespace
}  // namespace kgp
