#include "common/model/model_file.h"

#include <cmath>

#include "common/base/files.h"
#include "common/model/predictor.h"
#include "tests/support/matchers.h"

namespace kgp {
namespace {

std::string StoredModel() {
  return ReadFile(KGP_SOURCE_DIR "/tests/samples/model-v1.kgp", kMaxModelBytes).value();
}

TEST(ModelFileTest, EncodingUndoesDecoding) {
  const std::string latest =
      ReadFile(KGP_SOURCE_DIR "/tests/samples/model-v7.kgp", kMaxModelBytes).value();
  EXPECT_EQ(EncodeModel(DecodeModel(latest).value()), latest);
}

TEST(ModelFileTest, NoCutAndNoFlippedByteGoesUnnoticed) {
  const std::string whole = StoredModel();
  for (size_t place = 0; place < whole.size(); ++place) {
    ASSERT_FALSE(DecodeModel(whole.substr(0, place)).ok()) << place;
    std::string flipped = whole;
    flipped[place] ^= 1;
    ASSERT_FALSE(DecodeModel(flipped).ok()) << place;
  }
}

TEST(ModelFileTest, ErrorsSayWhatTheFileIs) {
  EXPECT_THAT(DecodeModel("a,b\n1,2\n"), FailsWith("not a kgp model"));
  EXPECT_THAT(DecodeModel("kgp-model 99 anything"), FailsWith("has format 99"));
  EXPECT_THAT(DecodeModel(StoredModel().substr(0, 200)), FailsWith("damaged or cut short"));
}

TEST(ModelFileTest, APredictorRefusesAModelThatContradictsItself) {
  v1::Model model = DecodeModel(StoredModel()).value();
  EXPECT_THAT(Predictor::Create(model, model.summary().fit()), IsOk());
  EXPECT_THAT(Predictor::Create(model, {}), FailsWith("the model's measure"));
  model.mutable_schema()->mutable_features()->RemoveLast();
  EXPECT_THAT(Predictor::Create(model, model.summary().fit()), FailsWith("do not match"));
}

TEST(ModelFileTest, APredictorRefusesAModelThatWouldPredictWrongly) {
  const auto after = [](auto damage) {
    v1::Model model = ReadModel(KGP_SOURCE_DIR "/tests/samples/model-v1-blend.kgp").value();
    damage(model);
    return Predictor::Create(model, model.summary().fit()).status();
  };
  EXPECT_THAT(after([](auto&) {}), IsOk());
  EXPECT_THAT(after([](auto& model) { model.mutable_cuts(0)->set_threshold(NAN); }),
              FailsWith("a cut that is not finite"));
  EXPECT_THAT(after([](auto& model) { model.mutable_cells(0)->set_coefficients(1, INFINITY); }),
              FailsWith("a coefficient that is not finite"));
  EXPECT_THAT(
      after([](auto& model) { model.mutable_cells(0)->set_rows(1, model.cells(0).rows(0)); }),
      FailsWith("not in rising order"));
  EXPECT_THAT(after([](auto& model) {
                v1::Transform& transform =
                    *model.mutable_schema()->mutable_target()->mutable_transform();
                transform.set_deviation(1);
                v1::Transform::GetReflection()->SetEnumValue(
                    &transform, v1::Transform::descriptor()->FindFieldByName("kind"),
                    v1::Transform::Kind_MAX + 1);
              }),
              FailsWith("the target has no valid scale"));
}

}  // namespace
}  // namespace kgp
