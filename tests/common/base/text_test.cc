#include "common/base/text.h"

#include <gmock/gmock.h>

namespace kgp {
namespace {

TEST(TextTest, ControlCharactersAndStrayBytesCannotReachATerminal) {
  EXPECT_EQ(Printable("a\x1b[2J\nb\xc2\x9b"), "a\\x1b[2J\\x0ab\\x9b");
  EXPECT_EQ(Printable("größe"), "größe");
  EXPECT_EQ(Printable("a\u202Eb\u202C\u2067שלום\u2069"), "a\\u202eb\\u202c\\u2067שלום\\u2069");
  EXPECT_EQ(Printable("gr\xf6ss"), "gr\uFFFDss");
  EXPECT_EQ(Printable("caf\xe9"), "caf\uFFFD");
  EXPECT_EQ(Printable("caf\xe9s"), "caf\uFFFDs");
}

TEST(TextTest, LongQuotationsAreCutBetweenCharacters) {
  std::string name = "x";
  for (int count = 0; count < 100; ++count) name += "ö";
  EXPECT_THAT(Quoted(name), testing::EndsWith("ö...\""));
  EXPECT_EQ(Quoted("area"), "\"area\"");
}

TEST(TextTest, CountsReadAsEnglish) {
  EXPECT_EQ(Counted(1, "row"), "1 row");
  EXPECT_EQ(Counted(1234567, "row"), "1,234,567 rows");
}

}  // namespace
}  // namespace kgp
