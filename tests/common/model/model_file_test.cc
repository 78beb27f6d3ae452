#include "common/model/model_file.h"

#include "common/base/files.h"
#include "common/model/predictor.h"
#include "tests/support/matchers.h"

namespace kgp {
namespace {

std::string StoredModel() {
  return ReadFile(KGP_SOURCE_DIR "/tests/samples/model-v1.kgp", kMaxModelBytes).value();
}

TEST(ModelFileTest, EncodingUndoesDecoding) {
  EXPECT_EQ(EncodeModel(DecodeModel(StoredModel()).value()), StoredModel());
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

}  // namespace
}  // namespace kgp
