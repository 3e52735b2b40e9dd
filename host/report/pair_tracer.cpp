#include <algorithm>
#include <map>
#include <tuple>

#include "host/pairs/correlation.hpp"
#include "host/report/tracer.hpp"
#include "host/window/selection.hpp"
#include "host/window/window.hpp"

namespace cbmon {
namespace {

/// For pairs whose rules have the same `where` and window.
class PairTracer final : public Tracer {
 public:
  PairTracer(const RuleSet& rules, std::vector<Traced> pairs)
      : rules_(rules),
        pairs_(std::move(pairs)),
        selection_(rules.rules[pairs_.front().rule].where),
        window_(rules.rules[pairs_.front().rule].window, rules.max_age),
        together_(pairs_.size()) {
    std::map<std::uint32_t, std::uint32_t> new_ids;
    for (const Traced& pair : pairs_) new_ids.insert({{pair.a, 0}, {pair.b, 0}});
    std::vector<std::uint32_t> words;
    for (auto& [word, new_id] : new_ids) {
      new_id = static_cast<std::uint32_t>(words.size());
      words.push_back(word);
    }
    selection_.keep_keywords(words);
    containing_.resize(words.size());
    pairs_from_.resize(words.size());
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      pairs_[i].a = new_ids[pairs_[i].a];
      pairs_[i].b = new_ids[pairs_[i].b];
      pairs_from_[pairs_[i].a].push_back(i);
    }
  }

  void advance(const Tick& tick) override {
    window_.advance(tick, selection_.apply(tick.records));
    count(window_.added(), 1);
    count(window_.expired(), -1);
  }

  [[nodiscard]] Time next_event() const override { return window_.next_event(); }

  void sample() override {
    for (std::size_t i = 0; i < pairs_.size(); ++i) {
      const Traced& pair = pairs_[i];
      const PairTable table{records_, containing_[pair.a], containing_[pair.b], together_[i]};
      std::optional<double>& value = pair.curve->emplace_back();
      if (!undefined(table, rules_.rules[pair.rule].min_count)) value = correlation(table);
    }
  }

 private:
  void count(const Records& records, std::int64_t sign) {
    records_ += sign * static_cast<std::int64_t>(records.size());
    for (std::size_t record = 0; record < records.size(); ++record) {
      const auto words = records.words_of(record);
      for (const std::uint32_t word : words) {
        containing_[word] += sign;
        for (const std::size_t pair : pairs_from_[word]) {
          if (std::ranges::binary_search(words, pairs_[pair].b)) together_[pair] += sign;
        }
      }
    }
  }

  const RuleSet& rules_;
  std::vector<Traced> pairs_;  ///< with the selection's word ids
  Selection selection_;
  Window window_;
  std::vector<std::vector<std::size_t>> pairs_from_;  ///< for each word, the pairs whose `a` it is

  std::int64_t records_ = 0;
  std::vector<std::int64_t> containing_;
  std::vector<std::int64_t> together_;
};

}  // namespace

void add_pair_tracers(const RuleSet& rules, const std::vector<Traced>& pairs, Tracers& tracers) {
  using Stream = std::tuple<std::optional<std::uint32_t>, Extent::Unit, std::int64_t>;
  std::map<Stream, std::vector<Traced>> by_stream;
  for (const Traced& pair : pairs) {
    const Rule& rule = rules.rules[pair.rule];
    by_stream[{rule.where, rule.window.unit, rule.window.length}].push_back(pair);
  }
  for (const auto& [stream, members] : by_stream)
    tracers.push_back(std::make_unique<PairTracer>(rules, members));
}

}  // namespace cbmon
