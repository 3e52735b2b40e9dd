#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace CLI {
class App;
class Validator;
}  // namespace CLI

namespace cbmon {

/// An option or a positional argument, as the man page and the completions need it.
struct OptionOutline {
  std::vector<std::string> names;  ///< With their dashes. A positional argument has none.
  std::string value;               ///< What the help calls its value; empty for a flag
  std::string help;
  std::string group;  ///< Its heading in the help
  std::vector<std::string> choices;
  bool required = false;
  bool repeats = false;

  bool is_list() const { return value == "LIST"; }
  bool takes_files() const { return value == "FILE" || value.starts_with("INPUT"); }
  bool takes_folder() const { return value == "DIR"; }
};

/// The program, or one of its commands.
struct CommandOutline {
  std::string name;
  std::string help;
  std::string footer;
  std::vector<OptionOutline> options;
  std::vector<CommandOutline> commands;
};

CommandOutline outline_of(const CLI::App& command);

/// For an option's `check`: the values that completion offers. Unlike CLI::IsMember, whose values are offered
/// too, it refuses nothing, and so leaves the message for a wrong value to the option.
CLI::Validator offer(const std::vector<std::string_view>& choices);

}  // namespace cbmon
