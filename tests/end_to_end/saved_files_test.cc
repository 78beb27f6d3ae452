// Tables as people save them, through the real client.
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>

#include "tests/end_to_end/client_fixture.h"

namespace kgp {
namespace {

using testing::HasSubstr;

class SavedFilesTest : public ClientFixture {
 protected:
  SavedFilesTest() {
    for (int row = 0; row < 28; ++row) {
      const int area = 100 + (row * 37 % 90);
      const int price = area + (row % 5 * 20);
      clean += fmt::format("1{}.5,0.{}5,{},{},{}000\n", area, 1 + (row % 9), 19'723 + row,
                           row % 3 % 2, price);
      messy += fmt::format("{};1.{},5;{}5 %;{:02}.01.2024;{};note {};{}.000 \x80\r\n", row, area,
                           1 + (row % 9), row + 1, row % 3 % 2 == 1 ? "yes" : "no", row, price);
    }
    folder.Write("clean.csv", clean);
    folder.Write("messy.csv", messy + "28;1,5;;;;;\r\nTotal;;;;;;9.999 \x80\r\n");
  }

  Ending Shell(const std::string& command) const {
    return Process(folder, {"/bin/sh", "-c", command}).Wait();
  }

  std::string clean = "area,share,sold,garden,price\n";
  std::string messy = "Houses;;;;;;\r\n\r\n;Area;Share;Sold;Garden;Notes;Price\r\n";
  const Words fit = {"submit", "--preset", "euclidean", "--width", "0.5"};
};

TEST_F(SavedFilesTest, AMessyExportGivesTheCleanFilesModelAndSaysHowItWasRead) {
  ASSERT_THAT(Client(fit + Words{"clean.csv"}), ExitsWith(0));
  const Ending piped = Shell(
      "gzip < messy.csv | kgp-client submit - --preset euclidean --width 0.5 --encoding cp1252");
  EXPECT_THAT(piped,
              ExitsWith(0, R"(File: semicolons between cells, decimal commas, a header on line 3
Rows: 28 to train on
Left out with no target: 1 row
Left out as totals or notes: from line 33
Target: Price (amounts in €)
Range: positive (above 0), which --target-range can overrule
Features: Area, Share, Sold, Garden
  Share: percentages, as fractions
  Sold: dates, as days
  Garden: true or false, as 1 or 0
  the others: numbers
Left out as id: column 1
Left out as free text: Notes
)"));
  folder.Write("messy.csv", messy);
  EXPECT_EQ(Client({"predict", "stdin-Price.kgp", "messy.csv", "--encoding", "cp1252"}).out,
            Client({"predict", "clean-price.kgp", "clean.csv"}).out);
}

TEST_F(SavedFilesTest, AFlagSettlesWhatTheFileLeavesOpen) {
  folder.Write("t.csv", "a;y\n1.234;1\n2;2\n3;3\n4;4\n5;5\n6;6\n7;7\n");
  const Words check = {"submit", "t.csv", "--dry-run"};
  EXPECT_THAT(Client(check), ExitsWith(2, "Pass --decimal"));
  EXPECT_THAT(Client(check + Words{"--decimal", ",", "--delimiter", "semicolon"}),
              ExitsWith(0, "decimal commas"));
  EXPECT_THAT(Client(check + Words{"--decimal", "dash"}), ExitsWith(2, "none of point|comma"));
}

TEST_F(SavedFilesTest, ALongPipeIsPredictedInPartsAndALateFaultWritesNothing) {
  ASSERT_THAT(Client(fit + Words{"t.csv"}), ExitsWith(0));
  // With whole numbers alone, the whole pipe is read for the decimal mark, and then again.
  std::string many = "n,f3,f2,f1\n";
  for (int row = 0; row < 70'000; ++row)
    many += fmt::format("{},{},0,1\n", row, row == 69'999 ? 50 : row % 2);
  folder.Write("many.csv", many);
  const Ending piped = Shell("cat many.csv | kgp-client predict t-y.kgp - --keep n");
  EXPECT_THAT(piped, ExitsWith(0, "1 row, the first on line 70001: far outside"));
  folder.Write("one.csv", "f1,f2,f3\n1,0,0\n");
  const double even = Predict("t-y.kgp", "one.csv").at(0);
  EXPECT_TRUE(piped.out.starts_with(fmt::format("prediction,n\n{},0\n", even)));
  EXPECT_NE(piped.out.find(fmt::format("\n{},69998\n", even)), std::string::npos);
  EXPECT_EQ(std::ranges::count(piped.out, '\n'), 70'001);

  folder.Write("many.csv", many + "1,x,1,1\n");
  const Ending refused = Client({"predict", "t-y.kgp", "many.csv"});
  EXPECT_THAT(refused, ExitsWith(2, "line 70002"));
  EXPECT_EQ(refused.out.size(), 0U);
}

TEST_F(SavedFilesTest, KeptCellsStayText) {
  ASSERT_THAT(Client(fit + Words{"t.csv"}), ExitsWith(0));
  folder.Write("new.csv",
               "=n,f1,f2,f3\n=1+1,0,0,0\n-3,0,0,0\n\"a,\"\"b\",0,0,0\n\x1b[2J,0,0,0\nNA,0,0,0\n");
  const std::string value = fmt::to_string(Predict("t-y.kgp", "new.csv").at(0));
  EXPECT_EQ(absl::StrReplaceAll(Client({"predict", "t-y.kgp", "new.csv", "--keep", "1"}).out,
                                {{value, "p"}}),
            "prediction,\"'=n\"\np,\"'=1+1\"\np,-3\np,\"a,\"\"b\"\np,\"\\x1b[2J\"\np,NA\n");
  EXPECT_EQ(Client({"predict", "t-y.kgp", "new.csv", "--keep", "1", "--json"})
                .Lines("prediction")
                .at(0)["kept"]["=n"],
            "=1+1");
}

TEST_F(SavedFilesTest, AModelOfFormat2KeepsItsCodeForMissing) {
  const std::string model = KGP_SOURCE_DIR "/tests/samples/model-v2.kgp";
  folder.Write("new.csv",
               "day,share,depth\n2024-01-05,30%,-999\n2024-01-05,30%,\n2024-01-09,10%,4\n");
  EXPECT_THAT(Predict(model, "new.csv"),
              testing::Pointwise(testing::DoubleNear(1e-6), {13.1067878, 13.1067878, 10.4018646}));
}

TEST_F(SavedFilesTest, EveryLineUpToTheLastWithContentGetsOneLineOfOutput) {
  ASSERT_THAT(Client(fit + Words{"t.csv"}), ExitsWith(0));
  ASSERT_THAT(Client({"export", "t-y.kgp", "--out", "m.py"}), ExitsWith(0));
  folder.Write("new.csv",
               "n,f1,f2,f3\n\na,0,0,0\n,,,\nn,f1,f2,f3\nb,0,0,0\n\nTotal,0,0,0\nby Ann\n,,,\n\n");
  const std::string value = fmt::to_string(Client({"predict", "t-y.kgp", "new.csv", "--json"})
                                               .Lines("prediction")
                                               .at(1)["prediction"]
                                               .get<double>());
  const auto output = [&](const Words& flags) {
    return absl::StrReplaceAll(Client(Words{"predict", "t-y.kgp", "new.csv"} + flags).out,
                               {{value, "p"}});
  };
  EXPECT_EQ(output({"--keep", "n"}), "prediction,n\n,\np,a\n,\n,n\np,b\n,\n,Total\n,by Ann\n");
  EXPECT_EQ(output({}), "prediction\n\"\"\np\n\"\"\n\"\"\np\n\"\"\n\"\"\n\"\"\n");
  EXPECT_THAT(output({"--interval", "0.5"}), testing::EndsWith("\n,,,\n,,,\n,,,\n"));
  const auto gaps = [](const Ending& ending) {
    std::string marks;
    for (const absl::string_view line : absl::StrSplit(ending.out, '\n'))
      marks += line.empty() || line.find_first_not_of("\",") != absl::string_view::npos ? 'x' : '-';
    return marks;
  };
  EXPECT_EQ(gaps(Shell(KGP_TEST_PYTHON " m.py new.csv")), "x-x--x---x");
  EXPECT_EQ(gaps(Client({"transform", "new.csv", "--map", "polynomial", "--model", "t-y.kgp"})),
            "x-x--x---x");
  folder.Write("one.csv", "a,y\n1,1\n2,2\n3,3\n4,4\n5,5\n");
  ASSERT_THAT(Client(fit + Words{"one.csv"}), ExitsWith(0));
  ASSERT_THAT(Client({"export", "one-y.kgp", "--out", "one.py"}), ExitsWith(0));
  folder.Write("spaces.csv", "a\n1\n \n\"\"\n \n");
  EXPECT_EQ(gaps(Client({"predict", "one-y.kgp", "spaces.csv"})), "xx-xx");
  EXPECT_EQ(gaps(Shell(KGP_TEST_PYTHON " one.py spaces.csv")), "xx-xx");
  folder.Write("sparse", "1 1:1 2:1\n2 1:2\n3 1:3\n4 1:4\n5 1:5\n");
  ASSERT_THAT(Client(fit + Words{"sparse"}), ExitsWith(0));
  folder.Write("later", "# a note\n1:1 2:1\n\n1:2\n\n");
  EXPECT_EQ(gaps(Client({"predict", "sparse-label.kgp", "later"})), "xx-xx");
}

TEST_F(SavedFilesTest, ALastRowWithALabelThatTheModelKnowsIsNoTotal) {
  folder.Write("t.csv", "brand,y\nTotal,1\nShell,5\nTotal,1\nShell,5\nShell,5\n");
  ASSERT_THAT(Client(fit + Words{"t.csv", "--kernel", "tricube"}), ExitsWith(0));
  folder.Write("new.csv", "brand\nShell\nTotal\n");
  EXPECT_THAT(Predict("t-y.kgp", "new.csv"), testing::Pointwise(testing::DoubleNear(1e-6), {5, 1}));
}

TEST_F(SavedFilesTest, AFileOfFarTooManyRowsIsRefusedAtTheFirstOneOver) {
  const Ending ending = Shell("(echo a,y; yes 1.5,2) | kgp-client submit -");
  EXPECT_THAT(ending,
              ExitsWith(2, "line 2000002: the rows so far are over the limit of 2,000,000"));
}

}  // namespace
}  // namespace kgp
