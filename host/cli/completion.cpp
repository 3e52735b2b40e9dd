#include <CLI/CLI.hpp>
#include <map>
#include <memory>

#include "host/cli/commands.hpp"
#include "host/cli/shells.hpp"
#include "host/output/spool.hpp"

namespace cbmon {

Command add_completion(CLI::App& program) {
  CLI::App& command =
      *program.add_subcommand("completion", "Print the script that completes cbmon in a shell");
  const std::map<std::string, decltype(&bash_completion)> writers{
      {"bash", bash_completion}, {"zsh", zsh_completion}, {"fish", fish_completion}};
  const auto shell = std::make_shared<std::string>();
  command.add_option("SHELL", *shell, "bash, zsh or fish")
      ->check(CLI::IsMember(writers))
      ->option_text(" ")
      ->required();
  return {&command, [&program, writers, shell] {
            write_all(stdout, writers.at(*shell)(outline_of(program)));
            return ExitStatus::done;
          }};
}

}  // namespace cbmon
