#include "client/io/target_labels.h"

#include "client/io/examples.h"
#include "common/data/classes.h"
#include "tests/support/matchers.h"
#include "tests/support/scratch_folder.h"

namespace kgp {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ClassLabelsTest : public testing::Test {
 protected:
  std::string FileOf(const std::vector<std::string>& labels) const {
    std::string csv = "a,y\n";
    for (size_t row = 0; row < labels.size(); ++row)
      csv += fmt::format("{}.5,{}\n", row, labels[row]);
    return folder.Write("t.csv", csv);
  }

  absl::StatusOr<TrainingData> Read(const std::vector<std::string>& labels,
                                    Reading target = Reading::kAnyTarget) const {
    return ReadTrainingData(FileOf(labels), spec, {}, target);
  }

  const ScratchFolder folder;
  v1::RunSpec::Table spec;
};

TEST_F(ClassLabelsTest, TextsAreClassesAndNoneIsOneOfThem) {
  const TrainingData data = Read({"mild", "None", "", "severe", "NA", "-", "None", "mild"}).value();
  EXPECT_THAT(LabelsOf(data.schema.target()), ElementsAre("-", "None", "mild", "severe"));
  EXPECT_THAT(std::vector(data.training.targets().begin(), data.training.targets().end()),
              ElementsAre(2, 1, 3, 0, 1, 2));
  EXPECT_EQ(data.file.rows_without_target, 2U);
}

TEST_F(ClassLabelsTest, NumbersAreClassesOnlyIfAskedAndThenGoByValue) {
  const std::vector<std::string> labels = {"10", "+2", "-1", "2.0", "2", "10"};
  EXPECT_FALSE(HasClasses(Read(labels)->schema.target()));
  const TrainingData data = Read(labels, Reading::kClass).value();
  EXPECT_THAT(LabelsOf(data.schema.target()), ElementsAre("-1", "+2", "10"));
  EXPECT_THAT(data.diagnostics,
              testing::Contains(IsDiagnostic("look-alike-labels", "the same number")));
  EXPECT_THAT(Read({"1", "2", "3O", "4", "5", "6"}), FailsWith("line 4"));
}

TEST_F(ClassLabelsTest, RespellingsOfANumberOrABooleanAreOneClass) {
  const TrainingData data =
      Read({"1", "True", "1.0", "TRUE", "t", "T", "y"}, Reading::kClass).value();
  EXPECT_THAT(LabelsOf(data.schema.target()), ElementsAre("1", "True", "t", "y"));
  EXPECT_THAT(data.diagnostics,
              testing::Contains(IsDiagnostic("doubtful-classes", "--header-line 0")));
  EXPECT_THAT(ReadExamples({folder.Write("new.csv", "a;y\n0,5;1,0\n")}, data.schema)->targets,
              ElementsAre(0));
}

TEST_F(ClassLabelsTest, SpellingsOfAWordAreOneClassUnlessTheClassesAreTexts) {
  const std::vector<std::string> labels = {"Oak", "oak", "oak", "elm\u00A0", "elm", "elm"};
  const TrainingData data = Read(labels).value();
  EXPECT_THAT(LabelsOf(data.schema.target()), ElementsAre("elm", "oak"));
  EXPECT_THAT(std::vector(data.training.targets().begin(), data.training.targets().end()),
              ElementsAre(1, 1, 1, 0, 0, 0));
  spec.set_text_classes(true);
  EXPECT_THAT(LabelsOf(Read(labels)->schema.target()),
              ElementsAre("Oak", "elm", "elm\u00A0", "oak"));
}

TEST_F(ClassLabelsTest, NaIsAClassAmongCodesUntilAFlagSaysOtherwise) {
  const std::vector<std::string> labels = {"NA", "EU", "", "AS", "NA", "EU", "AS", "N/A", "EU"};
  const TrainingData data = Read(labels).value();
  EXPECT_THAT(LabelsOf(data.schema.target()), ElementsAre("AS", "EU", "NA"));
  EXPECT_EQ(data.file.rows_without_target, 2U);
  EXPECT_THAT(data.diagnostics, testing::Contains(IsDiagnostic("na-is-label", "pass --na NA")));
  EXPECT_THAT(ReadExamples({FileOf({"NA", "eu"})}, data.schema)->targets, ElementsAre(2, 1));
  spec.add_na("NA");
  EXPECT_THAT(LabelsOf(Read(labels)->schema.target()), ElementsAre("AS", "EU"));
}

TEST_F(ClassLabelsTest, TooFewOrTooManyClassesAreRefused) {
  EXPECT_THAT(Read(std::vector<std::string>(9, "same")),
              FailsWith("is \"same\" in every training row"));
  std::vector<std::string> labels(500);
  for (size_t row = 0; row < labels.size(); ++row) labels[row] = std::to_string(row % 101);
  EXPECT_THAT(Read(labels, Reading::kClass),
              FailsWith("over the limit of 100 classes. To predict it as a number"));
}

TEST_F(ClassLabelsTest, ALaterFileMayRespellALabelOrHaveANewOne) {
  const v1::Schema schema = Read({"true", "false", "true", "false", "true"})->schema;
  const Examples later =
      ReadExamples({FileOf({"TRUE", "maybe", "False", "maybe"})}, schema).value();
  EXPECT_THAT(later.targets, ElementsAre(1, 2, 0, 2));
  EXPECT_THAT(later.unseen_classes, ElementsAre("maybe"));
}

TEST_F(ClassLabelsTest, ClassWeightsBalanceAndMultiply) {
  const std::vector<std::string> labels = {"a=b", "c", "c", "c", "c", "c"};
  spec.add_class_weights("balanced");
  spec.add_class_weights("a=b=2");
  const v1::Column target = Read(labels)->schema.target();
  EXPECT_DOUBLE_EQ(target.classes(0).weight(), 6);
  EXPECT_DOUBLE_EQ(target.classes(1).weight(), 0.6);
  for (const auto& [entry, words] :
       {std::pair{"d=2", "no such class"}, {"c=0", "above 0"}, {"c", "LABEL=WEIGHT"}}) {
    spec.set_class_weights(1, entry);
    EXPECT_THAT(Read(labels), FailsWith(words));
  }
}

}  // namespace
}  // namespace kgp
