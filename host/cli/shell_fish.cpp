#include <fmt/format.h>

#include "host/cli/shells.hpp"

namespace cbmon {
namespace {

constexpr std::string_view fish_start = R"script(# Completion of cbmon for fish.

function __cbmon_in
    set -l words (commandline -opc)
    test "$words[2]" = "$argv[1]"
end

function __cbmon_list
    set -l typed (string replace -r '[^,]*$' '' -- (commandline -ct) | string replace -r '^--[^=]*=' '')
    printf '%s\n' "$typed"$argv
end

complete -c cbmon -f
)script";

std::string fish_quoted(std::string_view text) {
  std::string quoted = "'";
  for (const char letter : text) {
    if (letter == '\'' || letter == '\\') quoted += '\\';
    quoted += letter;
  }
  return quoted + '\'';
}

std::string fish_values(const OptionOutline& option) {
  if (option.takes_files()) return " -F";
  if (option.takes_folder()) return " -f -a '(__fish_complete_directories)'";
  if (option.choices.empty()) return " -f";
  const std::string choices = fmt::to_string(fmt::join(option.choices, " "));
  return option.is_list() ? fmt::format(" -f -a '(__cbmon_list {})'", choices)
                          : fmt::format(" -f -a '{}'", choices);
}

std::string fish_lines(std::string_view name, const CommandOutline& command) {
  const std::string start = fmt::format("complete -c cbmon -n '__cbmon_in {}'", name);
  std::string lines;
  for (const CommandOutline& inner : command.commands)
    lines += fmt::format("{} -a {} -d {}\n", start, inner.name, fish_quoted(inner.help));
  for (const OptionOutline& option : command.options) {
    lines += start;
    for (const std::string& dashed : option.names)
      lines += dashed.starts_with("--") ? " -l " + dashed.substr(2) : " -s " + dashed.substr(1);
    if (!option.value.empty()) lines += (option.names.empty() ? "" : " -r") + fish_values(option);
    lines += fmt::format(" -d {}\n", fish_quoted(option.help));
  }
  return lines;
}

}  // namespace

std::string fish_completion(const CommandOutline& program) {
  std::string script = std::string(fish_start) + fish_lines("", program);
  for (const CommandOutline& command : program.commands) script += fish_lines(command.name, command);
  return script;
}

}  // namespace cbmon
