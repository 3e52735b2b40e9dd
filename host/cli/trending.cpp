#include <CLI/CLI.hpp>
#include <memory>

#include "host/cli/options.hpp"
#include "host/cli/run.hpp"
#include "host/output/progress.hpp"
#include "host/output/wording.hpp"
#include "host/run/kept_input.hpp"
#include "host/trending/recipe.hpp"
#include "host/trending/rising_words.hpp"
#include "kernels/cpu/parallel.hpp"

namespace cbmon {
namespace {

struct TrendingArguments {
  RunArguments run;
  InlineRules typed;
  std::string threshold = "0.2";
  std::string words;  ///< empty unless given
};

InputShape measure_with_progress(KeptInput& input, const RunOptions& options) {
  ProgressBar progress(stderr);
  input.set_progress([&](std::uint64_t done, std::uint64_t total) { progress.update(done, total); });
  InputShape shape;
  run_on_threads(options.threads, [&] { shape = measure_shape(input); });
  input.set_progress(nullptr);
  if (options.engine.deal_nodes != 0) shape.nodes = options.engine.deal_nodes;
  return shape;
}

void explain(const InlineRules& recipe, const Rule& rule, const InputShape& shape, bool only_rising) {
  std::string text = "note: for this input, " + printable(describe_recipe(recipe));
  text += only_rising ? " --words rising\n" : " --words all\n";
  if (rule.unless_before && shape.span - rule.window.length < rule.unless_before->window) {
    text +=
        "note: nothing can fire before --window and --unless-before have both passed, and the input is "
        "hardly that long; shorten them, or give --unless-before 0\n";
  }
  std::fputs(text.c_str(), stderr);
}

void keep_rising_words(KeptInput& input, const Rule& rule) {
  const WordSet rising = rising_words(input, rule);
  input.keep_only_words([&](std::string_view word) { return rising.contains(std::string(word)); });
  const std::string note = "note: watching the " + count_of(rising.size(), "word") +
                           " whose use jumps at some time; --words all watches every word\n";
  std::fputs(note.c_str(), stderr);
}

ExitStatus trending(const TrendingArguments& arguments) {
  // The plain recipe finds mistakes before the input is read, and reads it as the fitted one would.
  const RuleSet plain = make_rules(trending_recipe(arguments.typed, arguments.threshold, {}));
  arguments.run.check_files(plain);
  const RunOptions& options = arguments.run.options;
  KeptInput input(plain.schema, options.inputs, reader_options(options));

  const InputShape shape = measure_with_progress(input, options);
  const InlineRules recipe = trending_recipe(arguments.typed, arguments.threshold, shape);
  const Rules rules(make_rules(recipe));
  const Rule& rule = rules.set().rules.front();
  const bool only_rising =
      arguments.words.empty() ? suits_rising_words(rule, shape) : arguments.words == "rising";
  explain(recipe, rule, shape, only_rising);
  if (only_rising) keep_rising_words(input, rule);
  return run_and_print(rules, arguments.run, &input);
}

}  // namespace

Command add_trending(CLI::App& program) {
  CLI::App& command =
      *program.add_subcommand("trending", "Find the words that have just come to occur together");
  const auto arguments = std::make_shared<TrendingArguments>();
  arguments->run.add_to(command, {"groups", "table"});
  const char* group = "Settings, fitted to the input unless given";
  command.add_option("--threshold", arguments->threshold, "The correlation above which a pair fires (0.2)")
      ->option_text("LEVEL")
      ->group(group);
  command.add_option("--words", arguments->words, "all, or rising: only those whose use jumps at some time")
      ->check(CLI::IsMember({"all", "rising"}))
      ->option_text("WHICH")
      ->group(group);
  for (CLI::Option* option : add_key_options(command, arguments->typed)) option->group(group);
  return {&command, [arguments] { return trending(*arguments); }};
}

}  // namespace cbmon
