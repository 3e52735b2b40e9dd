#pragma once

#include <cstdint>
#include <functional>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace cbmon {

enum class ExitStatus : std::uint8_t { done = 0, failed = 1, bad_usage = 2, records_left_out = 3 };

/// A subcommand, and what to do once its options are parsed. Exceptions become a message and a status.
struct Command {
  CLI::App* options;
  std::function<ExitStatus()> execute;
};

// Each is a file of its own, and has a line in main.cpp.
Command add_run(CLI::App& program);
Command add_trending(CLI::App& program);
Command add_keywords(CLI::App& program);
Command add_check(CLI::App& program);
Command add_generate(CLI::App& program);
Command add_compare(CLI::App& program);
Command add_bench(CLI::App& program);
Command add_node(CLI::App& program);
Command add_coordinator(CLI::App& program);
Command add_completion(CLI::App& program);
Command add_manual(CLI::App& program);

}  // namespace cbmon
