#include <fmt/format.h>

#include "host/cli/shells.hpp"

namespace cbmon {
namespace {

constexpr std::string_view bash_start =
    R"script(# Completion of cbmon for bash. It needs the package bash-completion.

_cbmon_words() { mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur"); }

_cbmon_list() {
  local last=${cur##*,}
  mapfile -t COMPREPLY < <(compgen -P "${cur%"$last"}" -W "$1" -- "$last")
}

_cbmon() {
  local cur prev words cword split command=
  _init_completion -s || return
  ((cword == 1)) || command=${words[1]}
  case $command in
)script";

constexpr std::string_view bash_end = "  esac\n}\n\ncomplete -F _cbmon cbmon\n";

std::string bash_action(const OptionOutline& option) {
  if (option.takes_files()) return "_filedir";
  if (option.takes_folder()) return "_filedir -d";
  if (option.choices.empty()) return ":";
  return fmt::format("_cbmon_{} '{}'", option.is_list() ? "list" : "words", fmt::join(option.choices, " "));
}

/// Completes the value of the option before the cursor, or else an option, or else a positional argument.
std::string bash_case(std::string_view name, const CommandOutline& command) {
  std::string text = fmt::format("    '{}')\n      case $prev,$cur in\n", name);
  std::vector<std::string> words;
  for (const CommandOutline& inner : command.commands) words.push_back(inner.name);
  std::string positional;
  if (!words.empty()) positional = fmt::format("_cbmon_words '{}'", fmt::join(words, " "));

  std::vector<std::string> names;
  for (const OptionOutline& option : command.options) {
    names.insert(names.end(), option.names.begin(), option.names.end());
    if (option.names.empty()) {
      positional = bash_action(option);
    } else if (!option.value.empty()) {
      text += fmt::format("        {},*) {} ;;\n", fmt::join(option.names, ",* | "), bash_action(option));
    }
  }
  if (!positional.empty()) text += fmt::format("        *,[!-]* | *,) {} ;;\n", positional);
  return text + fmt::format("        *) _cbmon_words '{}' ;;\n      esac ;;\n", fmt::join(names, " "));
}

}  // namespace

std::string bash_completion(const CommandOutline& program) {
  std::string cases = bash_case("", program);
  for (const CommandOutline& command : program.commands) cases += bash_case(command.name, command);
  return fmt::format("{}{}{}", bash_start, cases, bash_end);
}

}  // namespace cbmon
