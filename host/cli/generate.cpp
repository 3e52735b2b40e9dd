#include <CLI/CLI.hpp>
#include <memory>

#include "host/cli/options.hpp"
#include "host/generate/json_lines.hpp"
#include "host/output/result_file.hpp"
#include "host/output/summary.hpp"

namespace cbmon {
namespace {

struct GenerateArguments {
  std::vector<std::string> inputs;
  Schema schema;
  StreamShape shape;
  std::string bursts_path;
};

ExitStatus generate(GenerateArguments& arguments) {
  if (!arguments.bursts_path.empty()) check_result_file(arguments.bursts_path, arguments.inputs);
  Corpus corpus;
  ReadSummary input;
  if (arguments.inputs.empty()) {
    corpus = topic_corpus(2000, 8, arguments.shape.seed);
  } else {
    arguments.schema.every_word = true;
    ReaderOptions options;
    options.ignore_node = true;
    Reader reader(arguments.schema, arguments.inputs, options);
    corpus = read_corpus(reader);
    input = reader.summary();
    std::fputs(summarize_input(input).c_str(), stderr);
  }

  Generator generator(corpus, arguments.shape);
  const std::string bursts = list_bursts(generator, corpus);
  if (!arguments.bursts_path.empty()) {
    write_result_file(arguments.bursts_path, bursts);
  } else if (!bursts.empty()) {
    std::fputs(("planted bursts:\n" + bursts).c_str(), stderr);
  }
  write_json_lines(generator, corpus, stdout);
  return input.skipped > 0 ? ExitStatus::records_left_out : ExitStatus::done;
}

}  // namespace

Command add_generate(CLI::App& program) {
  CLI::App& command =
      *program.add_subcommand("generate", "Write a stream of any size, shaped like a real one");
  const auto arguments = std::make_shared<GenerateArguments>();
  StreamShape& shape = arguments->shape;
  command.add_option("--from", arguments->inputs, "The stream to imitate (made-up words in drifting topics)")
      ->option_text("INPUT...");
  command.add_option("--records", shape.records, "How many records")
      ->required()
      ->check(CLI::Range(std::uint64_t{1}, std::uint64_t{1} << 50))
      ->option_text("N");
  command.add_option("--nodes", shape.nodes, "How many nodes (10)")
      ->check(CLI::Range(1U, max_nodes))
      ->option_text("K");
  command.add_option("--seed", shape.seed, "The same seed gives the same stream (1)")->option_text("S");
  command.add_flag("--skewed", shape.skewed, "Give node i a share of about 1/i, instead of equal shares");
  command.add_option("--bursts", shape.bursts, "How many correlation bursts to plant (5)")
      ->check(CLI::Range(0, 1000))
      ->option_text("N");
  command.add_option("--burst-share", shape.burst_share, "The part of the stream that a burst lasts (0.1)")
      ->check(CLI::Range(0.0, 1.0))
      ->option_text("SHARE");
  command.add_option("--bursts-file", arguments->bursts_path, "List the bursts here (standard error)")
      ->option_text("FILE");
  command.add_option("--time-field", arguments->schema.time_fields, "The input's field for time (time)")
      ->option_text("NAME");
  command.add_option("--text-field", arguments->schema.text_fields, "The input's field for text (text)")
      ->option_text("NAME");
  command.add_option("--time-format", arguments->schema.time_format, "How its times are written")
      ->option_text("FORMAT");
  return {&command, [arguments] { return generate(*arguments); }};
}

}  // namespace cbmon
