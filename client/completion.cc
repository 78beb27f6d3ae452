#include "client/completion.h"

#include <map>
#include <vector>

#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include "common/estimators/registry.h"
#include "common/measure/head.h"
#include "common/spec/presets.h"

namespace kgp {
namespace {

// Where the help does not list a flag's values. The server has the last word on these.
std::vector<std::string> ValuesInSpec(const std::string& flag) {
  std::vector<std::string> kernels = {"linear", "polynomial", "rbf"};
  for (const Op kernel : kSmoothingKernels) kernels.emplace_back(PrimitiveOf(kernel).name);
  const std::map<std::string, std::vector<std::string>> values = {
      {"preset", PresetNames()},
      {"method", PresetNames()},
      {"kernel", kernels},
      {"predictor", EstimatorNames()},
      {"task", {"regression", "classification"}},
      {"class-weight", {"balanced"}},
      {"effort", {"quick", "normal", "thorough"}},
      {"matrix", {"diagonal", "full"}},
      {"topology", {"ring", "complete", "none"}},
      {"target-transform", {"none", "log", "log1p"}}};
  return values.contains(flag) ? values.at(flag) : std::vector<std::string>();
}

// The help shows them as TEXT:{a,b} or as a|b.
std::vector<std::string> ChoicesOf(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const size_t open = type.find('{');
  if (open != std::string::npos)
    return absl::StrSplit(type.substr(open + 1, type.find('}') - open - 1), ',');
  if (type.find('|') == std::string::npos) return ValuesInSpec(option.get_single_name());
  std::vector<std::string> choices = absl::StrSplit(type, '|');
  std::erase(choices, "N");
  return choices;
}

std::vector<const CLI::App*> CommandsOf(const CLI::App& app) {
  return app.get_subcommands([](const CLI::App*) { return true; });
}

std::string BashScript(const CLI::App& app) {
  std::string names;
  std::string cases;
  for (const CLI::App* command : CommandsOf(app)) {
    names += command->get_name() + ' ';
    std::string flags;
    for (const CLI::Option* option : command->get_options()) {
      const std::vector<std::string> choices = ChoicesOf(*option);
      for (const std::string& name : option->get_lnames()) flags += " --" + name;
      if (choices.empty()) continue;
      cases += fmt::format(
          "    '{} {}'*) words='{}' ;;\n", command->get_name(),
          option->get_positional() ? command->get_name() + ' ' : option->get_name() + ' ',
          fmt::join(choices, " "));
    }
    cases += fmt::format("    '{} '*' -') words='{}' ;;\n", command->get_name(), flags.substr(1));
  }
  return fmt::format(R"(_kgp_client() {{
  local word=${{COMP_WORDS[COMP_CWORD]}} before=${{COMP_WORDS[COMP_CWORD - 1]}} words=
  # Bash makes three words of --flag=value.
  if [[ $before == "=" ]]; then before=${{COMP_WORDS[COMP_CWORD - 2]}}; fi
  if [[ $word == "=" ]]; then word=; fi
  case "${{COMP_WORDS[1]}} $before ${{word:0:1}}" in
{}  esac
  if ((COMP_CWORD == 1)); then words='{}--help --version'; fi
  # With no match, the shell completes a file's name.
  COMPREPLY=($(compgen -W "$words" -- "$word"))
}}
complete -o default -F _kgp_client kgp-client
)",
                     cases, names);
}

std::string FishWord(const std::string& text) {
  return "'" + absl::StrReplaceAll(text, {{"\\", "\\\\"}, {"'", "\\'"}}) + "'";
}

std::string FishScript(const CLI::App& app) {
  std::string script;
  for (const CLI::App* command : CommandsOf(app)) {
    script += fmt::format("complete -c kgp-client -f -n __fish_use_subcommand -a {} -d {}\n",
                          command->get_name(), FishWord(command->get_description()));
    for (const CLI::Option* option : command->get_options()) {
      const std::vector<std::string> choices = ChoicesOf(*option);
      if (option->get_positional() && choices.empty()) continue;
      script += fmt::format("complete -c kgp-client -n '__fish_seen_subcommand_from {}'",
                            command->get_name());
      for (const std::string& name : option->get_lnames()) script += " -l " + name;
      if (!option->get_positional() && option->get_expected_min() > 0) script += " -r";
      if (!choices.empty()) script += fmt::format(" -f -a '{}'", fmt::join(choices, " "));
      script += fmt::format(" -d {}\n", FishWord(option->get_description()));
    }
  }
  return script;
}

}  // namespace

CLI::App* AddCompletion(CLI::App& app, std::string& shell) {
  CLI::App& command =
      *app.add_subcommand("completion", "Write a script that completes commands and flags");
  command.footer(
      "Examples, for a shell's start-up file:\n  source <(kgp-client completion bash)\n"
      "  source <(kgp-client completion zsh)\n  kgp-client completion fish | source");
  command.add_option("SHELL", shell, "Whose script")
      ->required()
      ->check(CLI::IsMember({"bash", "zsh", "fish"}));
  return &command;
}

std::string CompletionScript(const CLI::App& app, const std::string& shell) {
  if (shell == "fish") return FishScript(app);
  const std::string preamble =
      "autoload -Uz compinit bashcompinit\n(( $+functions[compdef] )) || compinit\nbashcompinit\n";
  return (shell == "zsh" ? preamble : "") + BashScript(app);
}

}  // namespace kgp
