#include "client/io/examples.h"

#include <cmath>

#include "client/output/formula.h"
#include "common/data/schema.h"
#include "tests/support/fixtures.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch_folder.h"

namespace kgp {
namespace {

v1::Schema SchemaOf(std::string_view csv) {
  const ScratchFolder folder;
  return ReadTrainingData(folder.Write("t.csv", csv), {}).value().schema;
}

absl::StatusOr<Examples> Queries(std::string_view csv, const v1::Schema& schema,
                                 const FileOptions& options = {}) {
  const ScratchFolder folder;
  Examples last;
  const auto keep = [&last](const Examples& part) {
    last = part;
    return absl::OkStatus();
  };
  KGP_RETURN_IF_ERROR(ReadQueries(
      {folder.Write("new.csv", csv), options, [](const v1::Diagnostic&) {}}, schema, {}, keep));
  return last;
}

// The first row's features, in their own units.
std::vector<double> FirstQuery(std::string_view csv, const v1::Schema& schema,
                               const FileOptions& options = {}) {
  std::vector<double> values;
  for (const float value : RowAt(Queries(csv, schema, options).value().rows, 0))
    values.push_back(Restore(schema.features(static_cast<int>(values.size())), value));
  return values;
}

auto Are(const std::vector<double>& values) {
  return testing::Pointwise(testing::DoubleNear(1e-5), values);
}

TEST(ExamplesTest, TestRowsNeverReachTheScaling) {
  const ScratchFolder folder;
  const v1::RunSpec spec =
      SpecWith(R"({"table": {"test_fraction": 0.3, "keep_extreme_targets": true}})");
  Rows rows = RandomRows(50, 2, 1);
  const TrainingData before =
      ReadTrainingData(folder.Write("t.csv", AsCsv(rows)), spec.table()).value();
  const std::vector<size_t> test_lines = before.test.value_or(Examples()).lines;
  ASSERT_EQ(test_lines.size(), 15U);
  ASSERT_EQ(before.training.count(), 35U);

  for (const size_t line : test_lines) rows.targets()[line - 2] = rows.column(0)[line - 2] = 1e6;
  const TrainingData after =
      ReadTrainingData(folder.Write("t.csv", AsCsv(rows)), spec.table()).value();
  EXPECT_EQ(after.schema.DebugString(), before.schema.DebugString());
  EXPECT_TRUE(after.training == before.training);
  EXPECT_THAT(after.test.value_or(Examples()).targets, testing::Each(1e6));
}

TEST(ExamplesTest, CategoriesAndGapsBecomeFeaturesThatTakeAnyNewRow) {
  const ScratchFolder folder;
  const std::string csv = "n,town,sex,m,y\n1,b,f,1,1\n,a,m,2,2\n3,b,f,3,3\n9,c,m,4,4\nNA,a,f,5,5\n";
  const v1::Schema schema = ReadTrainingData(folder.Write("t.csv", csv), {}).value().schema;
  std::vector<std::string> names;
  for (const v1::Column& feature : schema.features()) names.push_back(FeatureName(feature));
  EXPECT_THAT(names, testing::ElementsAre("n", "n is missing", "town = a", "town = b", "town = c",
                                          "sex = f", "m"));

  const Examples examples = Queries("M,sex,town,n\n1,f,b,2\n?,x,unseen,\n", schema).value();
  const auto raw = [&](size_t row) {
    std::vector<double> values;
    for (const float value : RowAt(examples.rows, row))
      values.push_back(Restore(schema.features(static_cast<int>(values.size())), value));
    return values;
  };
  EXPECT_THAT(raw(0), testing::Pointwise(testing::DoubleNear(1e-6), {2, 0, 0, 1, 0, 1, 1}));
  EXPECT_THAT(raw(1),
              testing::Pointwise(testing::DoubleNear(1e-6), {3.0, 1.0, 0.0, 0.0, 0.0, 0.6, 3.0}));
  EXPECT_THAT(examples.rows_with_new_gaps, testing::ElementsAre(1));
  EXPECT_THAT(examples.rows_with_new_labels, testing::ElementsAre(1));
}

// What a model of the one column c takes each of these lines for.
std::vector<std::string> LabelsRead(const std::string& cells, const v1::Schema& schema) {
  const ScratchFolder folder;
  std::vector<std::string> labels;
  const auto keep = [&labels](const Examples& part) {
    const TableColumn& column = part.cells.front();
    for (const double place : column.values)
      labels.push_back(column.labels[static_cast<size_t>(place)]);
    return absl::OkStatus();
  };
  const ExampleFile file{.path = folder.Write("new.csv", "c\n" + cells),
                         .options = {.delimiter = ';', .header_line = 1},
                         .needs_cells = true};
  EXPECT_THAT(ReadQueries(file, schema, {}, keep), IsOk());
  return labels;
}

TEST(ExamplesTest, ANearMissTakesTheOnlyLabelThatItResembles) {
  const v1::Schema schema = SchemaOf("c,y\nCaf\u00E9,1\nred oak,2\nNA,3\nEU,4\nEU,5\n");
  EXPECT_THAT(LabelsRead("CAFE\u0301\nRed\u00A0oak\u00A0\nNA\nnull\neu\nteal\n", schema),
              testing::ElementsAre("Caf\u00E9", "red oak", "NA", "", "EU", "teal"));
  const Examples examples = Queries("c\neu\nteal\nplum\nteal\n", schema).value();
  ASSERT_EQ(examples.new_labels.size(), 1U);
  EXPECT_EQ(examples.new_labels[0].column, "c");
  EXPECT_THAT(examples.new_labels[0].rows, testing::ElementsAre(1, 2, 3));
  EXPECT_THAT(examples.new_labels[0].labels, testing::ElementsAre("teal", "plum"));
  const v1::Schema booleans = SchemaOf("c,y\nyes,1\nno,2\nno,3\nyes,4\nno,5\n");
  EXPECT_THAT(Queries("c\nYES\u00A0\nmaybe\n", booleans)->new_labels.at(0).labels,
              testing::ElementsAre("maybe"));
}

TEST(ExamplesTest, LabelsThatDifferInAFullStopStayApartWithAWarning) {
  const ScratchFolder folder;
  const std::string path = folder.Write("t.csv", "c,y\noak,1\noak.,2\nelm,3\noak,4\nelm,5\n");
  EXPECT_THAT(ReadTrainingData(path, {})->diagnostics,
              testing::ElementsAre(IsDiagnostic("look-alike-labels", "count as two labels")));
}

TEST(ExamplesTest, LabelsThatOnlyCaseTellsApartAreNotSaidToBeOne) {
  const ScratchFolder folder;
  const std::string path = folder.Write("t.csv", "c,y\nAA,1\nAa,2\naa,3\nAa,4\nAA,5\n");
  EXPECT_THAT(ReadTrainingData(path, {})->diagnostics,
              testing::ElementsAre(IsDiagnostic("look-alike-labels", "count as two labels")));
}

TEST(ExamplesTest, AnExactLabelWinsInAModelThatKnowsLookAlikes) {
  v1::Schema schema;
  v1::Column& feature = *schema.add_features();
  feature.set_name("c");
  feature.set_deviation(1);
  for (const char* label : {"oak", "Oak", "2.0", "02134", "7", "07", ""})
    feature.mutable_labels()->add_texts(label);
  EXPECT_THAT(LabelsRead("Oak\noak\nOAK\n2\n2134\n07\n7,0\n007\nNA\n", schema),
              testing::ElementsAre("Oak", "oak", "OAK", "2.0", "02134", "07", "7", "007", ""));
}

TEST(ExamplesTest, AModelOfTimesReadsTimesOrSecondsAndNoOtherModelDoes) {
  const v1::Schema schema =
      SchemaOf("t,y\n9:00,0:10\n10:30,0:20\n11:00,0:25\n12:00,1:00\n14:30,0:05\n");
  EXPECT_EQ(schema.features(0).unit(), "s");
  EXPECT_EQ(schema.target().unit(), "s");
  EXPECT_DOUBLE_EQ(schema.target().mean(), 24 * 60);
  for (const char* csv : {"t\n10:00\n", "t\n10:00:00\n", "t\n10:00 AM\n", "t\n36000\n"})
    EXPECT_NEAR(FirstQuery(csv, schema).at(0), 36'000, 0.01) << csv;
  EXPECT_THAT(Queries("t\n10:00\n", SchemaOf("t,y\n1,1\n2,2\n3,3\n4,4\n5,5\n")),
              FailsWith("\"10:00\" is not a finite number"));
}

TEST(ExamplesTest, AModelWhoseFirstNameHasAHashStillFindsIt) {
  v1::Schema schema = SchemaOf("t,y\n1,1\n2,2\n3,3\n4,4\n5,5\n");
  schema.mutable_features(0)->set_name("# t");
  EXPECT_THAT(FirstQuery("# t,y\n2,1\n", schema), Are({2}));
}

TEST(ExamplesTest, TablesWithNothingToLearnFromAreRefused) {
  const ScratchFolder folder;
  EXPECT_THAT(ReadTrainingData(folder.Write("t.csv", "a,y\n1,2\n3,4\n"), {}),
              FailsWith("t.csv has too few rows: 2 to train on, and kgp needs at least 5"));
  EXPECT_THAT(ReadTrainingData(folder.Write("t.csv", "a,y\n1,1\n1,2\n1,3\n1,4\n1,5\n"), {}),
              FailsWith("every feature is constant"));
}

TEST(ExamplesTest, AModelsColumnsAreFoundByNameOrWithNoHeaderByPlace) {
  const v1::Schema schema = SchemaOf("a,b,b,y\n1,2,3,1\n2,3,5,2\n3,5,7,3\n4,7,9,4\n5,9,2,5\n");
  for (const char* csv : {"b,x,A,b\n2,0,7,4\n", "b (2);b;a\n4;2;7\n", "7 2 4\n", "7,2,4,9\n"})
    EXPECT_THAT(FirstQuery(csv, schema), Are({7, 2, 4})) << csv;
  EXPECT_THAT(Queries("b\n1\n", schema), FailsWith(R"m(no column "a", "b (2)")m"));
  EXPECT_THAT(Queries("a,a,b,b\n1,2,3,4\n", schema), FailsWith("both named \"a\""));
  EXPECT_THAT(Queries("7,2\n", schema), FailsWith("2 cells where the training file had 4"));
  EXPECT_THAT(Queries("a\n1\n", SchemaOf("a,A,y\n1,2,1\n2,3,2\n3,5,3\n4,7,4\n5,9,5\n")),
              FailsWith("matches both"));
}

TEST(ExamplesTest, AFileOfOneColumnKeepsItsCommasAndSpaces) {
  EXPECT_THAT(FirstQuery("a\n1,5\n2,5\n", SchemaOf("a,y\n1,1\n2,2\n3,3\n4,4\n5,5\n")), Are({1.5}));
  EXPECT_THAT(FirstQuery("my town\nNew York\nSan Jose\n",
                         SchemaOf("my town,y\nNew York,1\nNew York,2\nNew York,3\nb,4\nb,5\n")),
              Are({1}));
}

TEST(ExamplesTest, NewRowsMustBeInTheModelsUnits) {
  const v1::Schema schema =
      SchemaOf("p,c,b,y\n1%,$1,0,1\n2%,$2,1,2\n3%,$3,0,3\n4%,$4,1,4\n5%,$5,0,5\n");
  EXPECT_THAT(FirstQuery("p,c,b\n2%,7,TRUE\n", schema), Are({0.02, 7, 1}));
  EXPECT_THAT(Queries("p,c,b\n2,7,1\n", schema), FailsWith("has no percent sign"));
  EXPECT_THAT(FirstQuery("p,c,b\n2,7,1\n", schema, {.percent = Percent::kWhole}),
              Are({0.02, 7, 1}));
  EXPECT_THAT(Queries("p,c,b\n2%,€7,1\n", schema), FailsWith("the column is in $"));
}

TEST(ExamplesTest, AColumnThatGivesTheTargetAwayIsNamedAndAGoodOneIsNot) {
  std::string csv = "cents,log,band,good,Kind,y\n";
  for (int row = 0; row < 90; ++row) {
    const int y = 1 + (row % 30);
    csv += fmt::format("{},{},b{},{},{},{}\n", (100 * y) + (row % 7), std::log(y), y, y + (row % 7),
                       row % 7 < 3 ? "oak" : "Oak", y);
  }
  const ScratchFolder folder;
  EXPECT_THAT(ReadTrainingData(folder.Write("t.csv", csv), {}).value().diagnostics,
              testing::ElementsAre(
                  IsDiagnostic("look-alike-labels", R"("oak" and "Oak" count as two)"),
                  IsDiagnostic("target-leak", "\"cents\" leaks the target"),
                  IsDiagnostic("target-leak", "\"log\""), IsDiagnostic("target-leak", "\"band\"")));
}

TEST(ExamplesTest, TheTrainingFilesDecimalMarkHoldsUnlessALaterFileHasItsOwn) {
  const v1::Schema commas = SchemaOf("a;b;y\n1.000,5;1;1\n2;2;2\n3;3;3\n4;4;4\n5;5;5\n");
  for (const char* csv : {"a;b\n1.234;1\n", "a,b\n1.234,1\n", "a b\n1.234 1\n"})
    EXPECT_THAT(FirstQuery(csv, commas), testing::Pointwise(testing::DoubleNear(1e-3), {1234, 1}))
        << csv;
  EXPECT_THAT(FirstQuery("a,b\n1.250,1.5\n", commas),
              testing::Pointwise(testing::DoubleNear(1e-3), {1.25, 1.5}));
  // Whole numbers say nothing of it.
  EXPECT_THAT(Queries("a;b\n1.234;1\n", SchemaOf("a,b,y\n1,1,1\n2,2,2\n3,3,3\n4,4,4\n5,5,5\n")),
              FailsWith("Pass --decimal"));
}

TEST(ExamplesTest, SoDoesItsOrderInDates) {
  const v1::Schema day_first =
      SchemaOf("d,y\n13/01/1970,1\n14/01/1970,2\n15/01/1970,3\n16/01/1970,4\n17/01/1970,5\n");
  EXPECT_THAT(FirstQuery("d\n02/01/1970\n", day_first), Are({1}));
  EXPECT_THAT(FirstQuery("d\n02/01/1970\n01/13/1970\n", day_first), Are({31}));
  const ScratchFolder folder;
  const std::string csv = "d,y\n24/01/01,1\n24/01/02,2\n24/01/03,3\n24/01/04,4\n24/01/05,5\n";
  const v1::Schema year_first =
      ReadTrainingData(folder.Write("t.csv", csv), {}, {.date_order = DateOrder::kYearFirst})
          ->schema;
  EXPECT_THAT(FirstQuery("d\n24/01/06\n", year_first), Are({19'728}));
}

TEST(ExamplesTest, TooManyFeaturesAreTracedToTheirColumns) {
  std::string csv;
  for (int row = -1; row < 100; ++row) {
    for (int column = 0; column < 70; ++column)
      csv += row < 0 ? fmt::format("c{},", column)
                     : fmt::format("v{},", row % (column == 9 ? 32 : 30));
    csv += row < 0 ? "y\n" : fmt::format("{}\n", row);
  }
  const ScratchFolder folder;
  EXPECT_THAT(ReadTrainingData(folder.Write("t.csv", csv), {}),
              FailsWith(R"("c9" makes 32, "c0" makes 30)"));
}

TEST(ExamplesTest, TheLimitOnRowsEndsTheReadingAndCountsOnlyRowsInUse) {
  const ScratchFolder folder;
  v1::RunSpec::Table spec;
  spec.set_weight("w");
  const std::string csv = "a,w,y\n1,1,1\n2,1,2\n3,1,\n4,0,4\n5,1,5\n6,1,6\n7,1,7\n";
  EXPECT_THAT(ReadTrainingData(folder.Write("t.csv", csv), spec, {.most_rows = 5}), IsOk());
  EXPECT_THAT(ReadTrainingData(folder.Write("t.csv", csv + "8,1,8\n"), spec, {.most_rows = 5}),
              FailsWith("line 9: the rows so far are over the limit of 5"));
  EXPECT_THAT(ReadTrainingData(folder.Write("t", "1 1:1 2:1\n1 1:2\n1 1:3\nnonsense 5\n"), {},
                               {.most_rows = 2}),
              FailsWith("line 3: the rows so far are over the limit of 2"));
}

TEST(ExamplesTest, AnUnusedColumnNeverOverrulesTheTrainingFile) {
  const v1::Schema commas = SchemaOf("a;y\n1.000,5;1\n2;2\n3;3\n4;4\n5;5\n");
  EXPECT_THAT(FirstQuery("a;version\n1.234;2.5\n", commas),
              testing::Pointwise(testing::DoubleNear(1e-3), {1234}));
  const v1::Schema day_first =
      SchemaOf("d,y\n13/01/1970,1\n14/01/1970,2\n15/01/1970,3\n16/01/1970,4\n17/01/1970,5\n");
  EXPECT_THAT(Queries("d,shipped\n02/01/1970,12/25/1970\n", day_first), FailsWith("--date-order"));
}

}  // namespace
}  // namespace kgp
