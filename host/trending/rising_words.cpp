#include "host/trending/rising_words.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <deque>
#include <utility>

namespace cbmon {
namespace {

constexpr std::size_t periods_before = 4;
constexpr double least_rise = 3;

struct PeriodCounts {
  boost::unordered_flat_map<std::string, std::uint64_t> records;  ///< with each word
  std::uint64_t total = 0;
};

class RiseFinder {
 public:
  RiseFinder(const KeptInput& input, const Rule& rule) : input_(input), rule_(rule) {}

  void add(const Records& records) {
    for (std::size_t record = 0; record < records.size(); ++record) {
      if (rule_.where && !records.passed(record, *rule_.where)) continue;
      const Time period = records.time[record] / rule_.window.length;
      if (period != std::exchange(period_, period)) end_period();
      for (const std::uint32_t word : records.words_of(record)) ++by_id_[word];
    }
  }

  WordSet finish() {
    end_period();
    return std::move(rising_);
  }

 private:
  void end_period() {
    if (by_id_.empty()) return;
    PeriodCounts now = spell_counts();
    for (const auto& [word, records] : now.records) {
      if (rises(word, records, now.total)) rising_.insert(word);
    }
    before_.push_back(std::move(now));
    if (before_.size() > periods_before) before_.pop_front();
  }

  /// A word may have several ids. The reader finds their text fastest in ascending order.
  PeriodCounts spell_counts() {
    std::vector<std::pair<std::uint32_t, std::uint64_t>> ascending(by_id_.begin(), by_id_.end());
    std::ranges::sort(ascending);
    by_id_.clear();
    PeriodCounts counts;
    for (const auto& [id, records] : ascending) {
      counts.records[std::string(input_.word(id))] += records;
      counts.total += records;
    }
    return counts;
  }

  [[nodiscard]] bool rises(const std::string& word, std::uint64_t records, std::uint64_t total) const {
    // A window overlaps two periods, so one of them has half of its records.
    if (before_.empty() || 2 * records < rule_.min_together) return false;
    std::uint64_t records_before = 1;  // so that a thin period is weak evidence that a word was rare
    std::uint64_t total_before = 0;
    for (const PeriodCounts& period : before_) {
      if (const auto found = period.records.find(word); found != period.records.end())
        records_before += found->second;
      total_before += period.total;
    }
    const double share_before = static_cast<double>(records_before) / static_cast<double>(total_before);
    return static_cast<double>(records) >= least_rise * share_before * static_cast<double>(total);
  }

  const KeptInput& input_;
  const Rule& rule_;
  Time period_ = 0;
  boost::unordered_flat_map<std::uint32_t, std::uint64_t> by_id_;
  std::deque<PeriodCounts> before_;
  WordSet rising_;
};

}  // namespace

WordSet rising_words(KeptInput& input, const Rule& rule) {
  RiseFinder finder(input, rule);
  input.read([&](const Records& records) { finder.add(records); });
  return finder.finish();
}

}  // namespace cbmon
