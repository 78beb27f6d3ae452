#include <absl/strings/str_split.h>

#include "tests/end_to_end/client_fixture.h"

namespace kgp {
namespace {

using testing::ElementsAre;

class HelpTest : public ClientFixture {
 protected:
  // What the shell offers for the last of these words.
  Words Offers(const std::string& shell, const std::string& words) const {
    const Words bash = {"bash", "-c", R"sh(source <(kgp-client completion bash)
        COMP_WORDS=(kgp-client $0) && COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _kgp_client && printf '%s\n' "${COMPREPLY[@]}")sh",
                        words};
    const Words fish = {
        "fish", "--no-config",
        "-c",   "kgp-client completion fish | source; complete -C \"kgp-client $argv\" | cut -f1",
        "--",   words};
    return absl::StrSplit(Process(folder, shell == "bash" ? bash : fish).Wait().out, '\n',
                          absl::SkipEmpty());
  }
};

TEST_F(HelpTest, ShellsCompleteCommandsFlagsAndValues) {
  for (const char* shell : {"bash", "fish"}) {
    EXPECT_THAT(Offers(shell, "expl"), ElementsAre("explain")) << shell;
    EXPECT_THAT(Offers(shell, "predict m.kgp --inte"), ElementsAre("--interval")) << shell;
    EXPECT_THAT(Offers(shell, "export m.kgp --format py"), ElementsAre("python")) << shell;
    EXPECT_THAT(Offers(shell, "submit --preset mah"), ElementsAre("mahalanobis")) << shell;
  }
  EXPECT_THAT(Offers("bash", "experiment --method = mah"), ElementsAre("mahalanobis"));
  const Ending zsh =
      Process(folder, {"env", "ZDOTDIR=.", "zsh", "-fc",
                       "source <(kgp-client completion zsh) && print $_comps[kgp-client]"})
          .Wait();
  EXPECT_THAT(zsh.out, testing::HasSubstr("-F _kgp_client")) << zsh;
}

TEST_F(HelpTest, EveryCommandsHelpHasAnExample) {
  const Words commands = Offers("fish", "");
  ASSERT_GE(commands.size(), 19U);
  for (const std::string& command : commands) {
    const std::string help = Client({command, "--help"}).out;
    EXPECT_NE(help.find("kgp-client " + command + " ", help.find("\nExample")), std::string::npos)
        << command;
  }
}

}  // namespace
}  // namespace kgp
