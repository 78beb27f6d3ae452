#include "client/commands/out_file.h"

#include "tests/support/matchers.h"
#include "tests/support/scratch_folder.h"

namespace kgp {
namespace {

TEST(OutFileTest, TheDefaultIsOnePlainName) {
  EXPECT_EQ(DefaultModelPath("data/houses.csv", "price"), "houses-price.kgp");
  EXPECT_EQ(DefaultModelPath("t.csv", "../größe (m/s)"), "t-___größe__m_s_.kgp");
}

TEST(OutFileTest, AnInputIsSafeUnderAnyNameAndEvenWithForce) {
  const ScratchFolder folder;
  const std::string input = folder.Write("t.csv", "data");
  std::filesystem::create_symlink(input, folder.Path("link"));
  EXPECT_THAT(CheckOutFile(folder.Path("link"), true, {"", input}), FailsWith("is an input"));
  EXPECT_THAT(CheckOutFile(input, false, {}), FailsWith("Pass --force"));
  EXPECT_THAT(CheckOutFile(input, true, {}), IsOk());
}

}  // namespace
}  // namespace kgp
