#include <CLI/CLI.hpp>
#include <algorithm>
#include <csignal>
#include <cstdio>
#include <vector>

#include "cbmon/error.hpp"
#include "host/cli/commands.hpp"
#include "host/nats/address.hpp"
#include "host/output/spool.hpp"
#include "host/output/stats_json.hpp"
#include "host/output/wording.hpp"
#include "host/rules/mistake.hpp"

namespace cbmon {
namespace {

ExitStatus complain(ExitStatus status, std::string_view message) {
  std::fputs(("cbmon: " + printable_lines(without_credentials(message)) + '\n').c_str(), stderr);
  return status;
}

/// Why no command was recognised.
std::string explain_no_command(const CLI::App& program, const std::vector<Command>& commands) {
  const std::vector<std::string> typed = program.remaining();
  if (typed.empty()) return "name a command\n\n" + program.help();
  std::vector<std::string_view> names(commands.size());
  std::ranges::transform(commands, names.begin(), [](const Command& command) -> std::string_view {
    return command.options->get_name();
  });
  return "there is no command `" + typed[0] + "`; " + suggest(typed[0], names);
}

ExitStatus dispatch(int argc, char** argv) {
  CLI::App program("Exact threshold alerts on distributed streams, with little communication.", "cbmon");
  program.set_version_flag("--version", "cbmon " + std::string(program_version()));
  program.require_subcommand(1);
  program.get_formatter()->column_width(32);
  const std::vector commands{add_run(program),        add_trending(program), add_keywords(program),
                             add_check(program),      add_generate(program), add_compare(program),
                             add_bench(program),      add_node(program),     add_coordinator(program),
                             add_completion(program), add_manual(program)};
  const auto chosen = [&] {
    return std::ranges::find_if(commands, [](const Command& command) { return command.options->parsed(); });
  };

  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    program.exit(request);  // prints the help or the version
    return ExitStatus::done;
  } catch (const CLI::ParseError& error) {
    if (chosen() == commands.end()) throw UsageError(explain_no_command(program, commands));
    throw UsageError(std::string(error.what()) + "; see `cbmon " + chosen()->options->get_name() +
                     " --help`");
  }
  return chosen()->execute();
}

ExitStatus run_program(int argc, char** argv) {
  // A closed pipe then comes back from the write as OutputClosed, instead of killing the process.
  std::signal(SIGPIPE, SIG_IGN);
  try {
    return dispatch(argc, argv);
  } catch (const OutputClosed&) {
    return ExitStatus::done;
  } catch (const UsageError& error) {
    return complain(ExitStatus::bad_usage, error.what());
  } catch (const std::bad_alloc&) {
    return complain(ExitStatus::failed, "out of memory; use fewer conditions or nodes, or a shorter window");
  } catch (const std::exception& error) {
    return complain(ExitStatus::failed, error.what());
  }
}

}  // namespace
}  // namespace cbmon

int main(int argc, char** argv) { return static_cast<int>(cbmon::run_program(argc, argv)); }
