#include "host/trending/keywords.hpp"

#include <CLI/CLI.hpp>
#include <memory>

#include "host/cli/options.hpp"
#include "host/output/progress.hpp"
#include "host/output/spool.hpp"
#include "host/output/summary.hpp"
#include "host/output/wording.hpp"
#include "kernels/cpu/parallel.hpp"

namespace cbmon {
namespace {

struct KeywordsArguments {
  std::vector<std::string> inputs;
  Schema schema;
  std::uint32_t top = 0;
  std::uint32_t skip = 0;
  std::string stop_words_path;
  bool counts = false;
  int threads = 0;
};

ExitStatus keywords(KeywordsArguments& arguments) {
  const WordSet stop_words =
      arguments.stop_words_path.empty() ? WordSet() : read_stop_words(arguments.stop_words_path);
  arguments.schema.every_word = true;
  arguments.schema.needs_time = false;
  ProgressBar progress(stderr);
  ReaderOptions options;
  options.ignore_node = true;
  options.progress = [&](std::uint64_t done, std::uint64_t total) { progress.update(done, total); };
  Reader reader(arguments.schema, arguments.inputs, options);
  std::vector<WordCount> ranked;
  run_on_threads(arguments.threads, [&] { ranked = rank_words(reader, stop_words); });
  progress.erase();

  std::string lines;
  const std::size_t end = std::min(ranked.size(), std::size_t{arguments.skip} + arguments.top);
  for (std::size_t i = arguments.skip; i < end; ++i) {
    lines += printable(ranked[i].word);
    lines += arguments.counts ? '\t' + std::to_string(ranked[i].records) + '\n' : "\n";
  }
  std::fputs(summarize_input(reader.summary()).c_str(), stderr);
  write_all(stdout, lines);
  return reader.summary().skipped > 0 ? ExitStatus::records_left_out : ExitStatus::done;
}

}  // namespace

Command add_keywords(CLI::App& program) {
  CLI::App& command = *program.add_subcommand("keywords", "Print the words found in the most records");
  const auto arguments = std::make_shared<KeywordsArguments>();
  add_inputs(command, arguments->inputs);
  command.add_option("--top", arguments->top, "How many words to print")
      ->required()
      ->check(CLI::Range(1U, UINT32_MAX))
      ->option_text("N");
  command.add_option("--skip", arguments->skip, "First pass over this many of the most common (0)")
      ->option_text("M");
  command.add_option("--stop-words", arguments->stop_words_path, "Words to leave out, one a line")
      ->option_text("FILE");
  command.add_flag("--counts", arguments->counts, "After each word, a tab and the records that contain it");
  command.add_option("--text-field", arguments->schema.text_fields, "The field that holds the text (text)")
      ->allow_extra_args(false)
      ->option_text("NAME");
  add_threads_option(command, arguments->threads);
  return {&command, [arguments] { return keywords(*arguments); }};
}

}  // namespace cbmon
