#include "client/output/escapes.h"

#include <gtest/gtest.h>

namespace kgp {
namespace {

TEST(EscapesTest, AUsersTextStaysText) {
  EXPECT_EQ(CsvText("=A1,\"b\""), R"("'=A1,""b""")");
  EXPECT_EQ(CsvText("a-b"), R"("a-b")");
  EXPECT_EQ(MarkdownText("a|<b>_c"), R"(a\|\<b\>\_c)");
  EXPECT_EQ(LatexText(R"(5% \input{a_b})"), R"(5\% \textbackslash{}input\{a\_b\})");
  EXPECT_EQ(XmlText("<a>&"), "&lt;a&gt;&amp;");
}

}  // namespace
}  // namespace kgp
