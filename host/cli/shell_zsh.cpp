#include <fmt/format.h>

#include "host/cli/shells.hpp"

namespace cbmon {
namespace {

/// A description, for a specification of _arguments or _describe that stands in single quotes.
std::string zsh_text(std::string_view text) {
  std::string escaped;
  for (const char letter : text) {
    if (letter == '[' || letter == ']' || letter == ':' || letter == '\\') escaped += '\\';
    escaped += letter == '\'' ? std::string("'\\''") : std::string(1, letter);
  }
  return escaped;
}

std::string zsh_action(const OptionOutline& option) {
  if (option.takes_files()) return "_files";
  if (option.takes_folder()) return "_files -/";
  if (option.choices.empty()) return " ";
  const std::string choices = fmt::to_string(fmt::join(option.choices, " "));
  return option.is_list() ? fmt::format("_values -s , value {}", choices) : fmt::format("({})", choices);
}

/// A call of _arguments, without the end of its line.
std::string zsh_arguments(const CommandOutline& command) {
  std::string call = "_arguments -S";
  for (const OptionOutline& option : command.options) {
    const char* repeats = option.repeats ? "*" : "";
    const std::string value =
        option.value.empty() ? "" : fmt::format(":{}:{}", option.value, zsh_action(option));
    if (option.names.empty()) call += fmt::format(" \\\n      '{}{}'", repeats, value);
    for (const std::string& name : option.names) {
      const char* joins = !value.empty() && name.starts_with("--") ? "=" : "";
      call += fmt::format(" \\\n      '{}{}{}[{}]{}'", repeats, name, joins, zsh_text(option.help), value);
    }
  }
  return call;
}

}  // namespace

std::string zsh_completion(const CommandOutline& program) {
  std::string commands;
  std::string cases;
  for (const CommandOutline& command : program.commands) {
    commands += fmt::format("      '{}:{}'\n", command.name, zsh_text(command.help));
    cases += fmt::format("    {}) {} ;;\n", command.name, zsh_arguments(command));
  }
  return fmt::format(R"script(#compdef cbmon

if ((CURRENT == 2)); then
  local -a commands=(
{}  )
  {} \
      ':command:{{_describe command commands}}'
else
  shift words
  ((CURRENT--))
  case $words[1] in
{}  esac
fi
)script",
                     commands, zsh_arguments(program), cases);
}

}  // namespace cbmon
