#include "host/trending/recipe.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "cbmon/error.hpp"
#include "host/core/clock.hpp"
#include "host/core/even_sample.hpp"
#include "host/rules/mistake.hpp"
#include "host/rules/quantities.hpp"

namespace cbmon {
namespace {

constexpr Time one_week = 7 * one_day;

constexpr std::array windows{10 * one_second, one_minute,  10 * one_minute, one_hour,     6 * one_hour,
                             one_day,         3 * one_day, one_week,        30 * one_day, 180 * one_day};
constexpr std::array steps{one_second,   10 * one_second, one_minute,  10 * one_minute, one_hour,
                           6 * one_hour, one_day,         5 * one_day, 30 * one_day};

/// The length of the period before the window, in windows.
constexpr Time windows_before = 4;

double records_in(Time window, const InputShape& shape) {
  const double share = static_cast<double>(window) / static_cast<double>(std::max(shape.span, window));
  return share * static_cast<double>(shape.records);
}

/// A week, or less where the input is short, or more where it is sparse.
Time choose_window(const InputShape& shape) {
  constexpr double enough_records = 1000;
  if (shape.records == 0) return one_week;
  Time chosen = windows.front();
  for (const Time window : windows) {
    // Nothing fires before both periods have passed, which should leave half of the input.
    if (2 * (windows_before + 1) * window > shape.span) break;
    if (chosen >= one_week && records_in(chosen, shape) >= enough_records) break;
    chosen = window;
  }
  return chosen;
}

/// The longest round step that divides both periods, and the window into three or more.
Time choose_step(Time window, Time before) {
  const Time common = std::gcd(window, before);
  Time chosen = common;
  for (const Time step : steps) {
    if (common % step == 0 && 3 * step <= window) chosen = step;
  }
  return chosen;
}

/// Throws a Mistake of `parser` as one of the option.
template <class Parser>
auto parse_option(std::string_view option, const std::string& text, Parser parser) {
  try {
    return parser(text);
  } catch (const Mistake& mistake) {
    throw UsageError(fmt::format("{}: {}", option, mistake.what()));
  }
}

/// 0 if the key is absent.
Time typed_duration(const std::map<std::string, std::string>& keys, const std::string& key,
                    std::string_view option) {
  return keys.contains(key) ? parse_option(option, keys.at(key), parse_duration) : 0;
}

/// Returns the window.
Time fit_periods(InlineRules& recipe, const InputShape& shape) {
  Time window = typed_duration(recipe.settings, "window", "--window");
  Time step = typed_duration(recipe.settings, "every", "--every");
  const Time before = typed_duration(recipe.rule_keys, "unless_before", "--unless-before");
  if (window == 0) {
    window = choose_window(shape);
    if (step != 0) window = ((window - 1) / step + 1) * step;
  }
  if (step == 0) step = choose_step(window, before);
  recipe.settings.emplace("window", format_duration(window));
  recipe.settings.emplace("every", format_duration(step));

  if (before == 0 && recipe.rule_keys.erase("unless_before") != 0) {
    recipe.rule_keys.erase("unless_above");
  } else {
    const Time most_windows = std::min(windows_before, INT64_MAX / window);
    recipe.rule_keys.emplace("unless_before", format_duration(most_windows * window));
  }
  return window;
}

void fit_counts(InlineRules& recipe, Time window, const InputShape& shape) {
  const bool known = shape.records != 0;
  const double together = known ? std::clamp(records_in(window, shape) / 20, 5.0, 20.0) : 20;
  const std::uint64_t nodes = known ? std::min<std::uint64_t>(3, (shape.nodes + 1) / 2) : 3;
  auto& keys = recipe.rule_keys;
  keys.emplace("min_together", std::to_string(static_cast<int>(together)));
  keys.emplace("min_nodes", std::to_string(nodes));
  // The usual 10 of each word would otherwise overrule a lower `min_together`.
  const std::int64_t least = parse_option("--min-together", keys["min_together"], parse_count);
  keys.emplace("min_count", std::to_string(std::min<std::int64_t>(10, least)));
}

}  // namespace

InputShape measure_shape(KeptInput& input) {
  const EvenSample<Time> empty(4096);
  EvenSample<Time> sample = empty;
  std::uint64_t words = 0;
  std::uint64_t squared_lengths = 0;
  const auto note = [&](const Records& records) {
    for (const Time time : records.time) sample.add(time);
    words += records.words.size();
    for (std::size_t record = 0; record < records.size(); ++record)
      squared_lengths += records.words_of(record).size() * records.words_of(record).size();
  };
  input.read(note, [&] {
    sample = empty;
    words = squared_lengths = 0;
  });

  const std::vector<Time>& times = sample.items();
  InputShape shape{input.summary().records, input.summary().nodes.size()};
  if (words != 0) shape.text_length = static_cast<double>(squared_lengths) / static_cast<double>(words);
  const std::size_t strays = times.size() / 100;
  if (!times.empty() && __builtin_sub_overflow(times[times.size() - 1 - strays], times[strays], &shape.span))
    shape.span = INT64_MAX;
  return shape;
}

InlineRules trending_recipe(InlineRules typed, const std::string& threshold, const InputShape& shape) {
  const Level level = parse_option("--threshold", threshold, parse_level);
  if (level.value <= 0 || level.value >= 1)
    throw UsageError("--threshold: give a correlation between 0 and 1");
  typed.expressions = {"correlation(all_pairs()) > " + threshold};
  typed.rule_keys["alert"] = "Trending";
  const std::string half = fmt::format("{:.12g}", level.value / 2);
  typed.rule_keys.emplace("clear", half);
  typed.rule_keys.emplace("unless_above", half);
  fit_counts(typed, fit_periods(typed, shape), shape);
  return typed;
}

bool suits_rising_words(const Rule& rule, const InputShape& shape) {
  constexpr double longest_short_text = 30;
  // Without `unless_before`, the pairs that always go together are wanted too.
  return rule.unless_before && shape.text_length > longest_short_text;
}

std::string describe_recipe(const InlineRules& recipe) {
  const auto& keys = recipe.rule_keys;
  return fmt::format("--window {} --every {} --min-together {} --min-nodes {} --unless-before {}",
                     recipe.settings.at("window"), recipe.settings.at("every"), keys.at("min_together"),
                     keys.at("min_nodes"), keys.contains("unless_before") ? keys.at("unless_before") : "0");
}

}  // namespace cbmon
