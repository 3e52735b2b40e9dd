#include <fmt/format.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <map>
#include <utility>
#include <vector>

#include "host/output/alert_format.hpp"
#include "host/output/wording.hpp"

namespace cbmon {
namespace {

constexpr std::size_t most_group_words = 12;

struct FiredPair {
  std::size_t a;  ///< with `b`, the numbers of its words within the tick
  std::size_t b;
  double value;
  std::uint64_t together;
};

/// Pairs that fired at one tick, and are linked by their words.
struct WordGroup {
  std::vector<std::pair<double, std::string_view>> words;  ///< each with the sum of its pairs' values
  std::size_t pairs = 0;
  double value = 0;            ///< the highest of a pair
  std::uint64_t together = 0;  ///< likewise
};

std::string list_words(WordGroup group) {
  std::ranges::stable_sort(group.words, std::greater(), [](const auto& word) { return word.first; });
  const std::size_t shown = std::min(group.words.size(), most_group_words);
  std::string text;
  for (std::size_t i = 0; i < shown; ++i) text.append(i == 0 ? "" : " ") += printable(group.words[i].second);
  if (shown < group.words.size()) text += fmt::format(" (and {} more)", group.words.size() - shown);
  return text;
}

class GroupFormat : public AlertFormat {
 public:
  explicit GroupFormat(const RuleSet& rules) : time_width_(format_time(rules.every.length).size()) {}

  [[nodiscard]] std::string heading() const override {
    return row("TIME", "PAIRS", "VALUE", "RECORDS", "WORDS");
  }

  std::string_view line(const Alert& alert) override {
    if (!alert.firing || !alert.counts) return {};
    const std::string_view earlier = alert.tick != tick_ ? rest() : "";
    tick_ = alert.tick;
    pairs_.push_back({number_of(alert.a), number_of(alert.b), alert.value.value_or(0), alert.counts->both});
    return earlier;
  }

  std::string_view rest() override {
    lines_.clear();
    for (const WordGroup& group : find_groups()) {
      lines_ += row(format_time(tick_), format_count(group.pairs), fmt::format("{:.2f}", group.value),
                    format_count(group.together), list_words(group));
    }
    pairs_.clear();
    numbers_.clear();
    return lines_;
  }

 private:
  std::size_t number_of(std::string_view word) {
    return numbers_.try_emplace(std::string(word), numbers_.size()).first->second;
  }

  /// Those with the most pairs come first.
  [[nodiscard]] std::vector<WordGroup> find_groups() const {
    boost::disjoint_sets_with_storage<> linked(numbers_.size());
    for (const FiredPair& pair : pairs_) linked.union_set(pair.a, pair.b);

    std::vector<WordGroup> groups(numbers_.size());
    std::vector<double> weights(numbers_.size());
    for (const FiredPair& pair : pairs_) {
      WordGroup& group = groups[linked.find_set(pair.a)];
      ++group.pairs;
      group.value = std::max(group.value, pair.value);
      group.together = std::max(group.together, pair.together);
      weights[pair.a] += pair.value;
      weights[pair.b] += pair.value;
    }
    for (const auto& [word, number] : numbers_)
      groups[linked.find_set(number)].words.emplace_back(weights[number], word);
    std::erase_if(groups, [](const WordGroup& group) { return group.pairs == 0; });
    std::ranges::stable_sort(groups, std::greater(),
                             [](const WordGroup& group) { return std::pair(group.pairs, group.value); });
    return groups;
  }

  [[nodiscard]] std::string row(std::string_view time, std::string_view pairs, std::string_view value,
                                std::string_view records, std::string_view words) const {
    return fmt::format("{:{}}  {:>5}  {:>5}  {:>7}  {}\n", time, time_width_, pairs, value, records, words);
  }

  std::size_t time_width_;
  Time tick_ = 0;
  std::map<std::string, std::size_t> numbers_;
  std::vector<FiredPair> pairs_;
  std::string lines_;
};

}  // namespace

std::unique_ptr<AlertFormat> group_format(const RuleSet& rules) {
  return std::make_unique<GroupFormat>(rules);
}

}  // namespace cbmon
