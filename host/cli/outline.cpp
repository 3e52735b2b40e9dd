#include "host/cli/outline.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

namespace cbmon {
namespace {

/// CLI11 tells of an option's checks only in the name of its type: "TEXT:{table,json}".
std::vector<std::string> choices_of(const CLI::Option& option) {
  const std::string type = option.get_type_name();
  const std::size_t open = type.find('{');
  if (open == std::string::npos) return {};
  return CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ',');
}

OptionOutline outline_of(const CLI::Option& option) {
  OptionOutline outline;
  for (const std::string& name : option.get_snames()) outline.names.push_back('-' + name);
  for (const std::string& name : option.get_lnames()) outline.names.push_back("--" + name);
  if (option.get_positional()) {
    outline.value = option.get_name();
  } else if (option.get_items_expected_max() > 0) {
    outline.value = option.get_option_text().empty() ? "VALUE" : option.get_option_text();
  }
  outline.help = option.get_description();
  outline.group = option.get_group();
  outline.choices = choices_of(option);
  outline.required = option.get_required();
  outline.repeats = option.get_items_expected_max() > 1;
  return outline;
}

}  // namespace

CommandOutline outline_of(const CLI::App& command) {
  CommandOutline outline{command.get_name(), command.get_description(), command.get_footer(), {}, {}};
  for (const CLI::Option* option : command.get_options()) outline.options.push_back(outline_of(*option));
  for (const CLI::App* inner : command.get_subcommands({})) outline.commands.push_back(outline_of(*inner));
  return outline;
}

CLI::Validator offer(const std::vector<std::string_view>& choices) {
  return CLI::Validator(fmt::format("{{{}}}", fmt::join(choices, ",")));
}

}  // namespace cbmon
