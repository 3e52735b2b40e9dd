#include "host/discovery/groups.hpp"

#include <algorithm>
#include <deque>

#include "host/discovery/search.hpp"
#include "host/pairs/forwarder.hpp"
#include "host/pairs/pane_wire.hpp"
#include "host/wire/word_codes.hpp"

namespace cbmon {
namespace {

/// `forward` for the discovery rules that share a stream. A record's keywords are far fewer than its
/// pairs, so the nodes always send records and never sums.
class DiscoveryGroup final : public Group {
 public:
  DiscoveryGroup(Run& run, const std::vector<std::size_t>& rules, bool only_measure)
      : run_(run), selection_(run.rules.rules[rules.front()].where) {
    const auto open_ended = [&](std::size_t rule) { return run.rules.rules[rule].conditions() == 0; };
    if (std::any_of(rules.begin(), rules.end(), open_ended)) {
      codes_.emplace(run.spelling);
    } else {
      selection_.keep_keywords(keywords_of(run.rules, rules));
    }
    const Extent window = run.rules.rules[rules.front()].window;
    if (window.in_records()) window_.emplace(window.length, run.rules.max_age);
    if (only_measure) return;
    for (const std::size_t rule : rules) searches_.emplace_back(run, rule);
  }

  void observe(const Tick& tick) override {
    const std::shared_ptr<const Records> selected = selection_.apply(tick.records);
    if (window_) window_->advance(tick, *selected);
    by_node_.group(tick.nodes, window_ ? window_->added() : *selected,
                   window_ ? window_->expired() : Records{});
    for (std::size_t slot = 0; slot < by_node_.nodes().size(); ++slot) {
      const std::uint64_t bytes = size_of_message(*selected, slot);
      if (run_.measure_forward) run_.forward_traffic.add_section(by_node_.nodes()[slot], bytes);
      if (!searches_.empty()) run_.traffic.add_section(by_node_.nodes()[slot], bytes);
    }
    run_.clock.lap(run_.work.transfer_seconds);
    unread_ = true;
  }

  bool coordinate(const Tick& tick) override {
    if (!std::exchange(unread_, false)) return false;
    // The messages held all of the tick's records that these rules see.
    for (PairSearch& search : searches_) search.advance(tick);
    return false;
  }

  [[nodiscard]] Time next_event() const override {
    Time next = window_ ? window_->next_event() : never;
    for (const PairSearch& search : searches_) next = std::min(next, search.next_event());
    return next;
  }

 private:
  std::uint64_t size_of_message(const Records& selected, std::size_t slot) {
    const auto put = [&](ByteCounter& out, const Records& records, std::uint32_t record) {
      if (codes_) return codes_->put(out, records.node[record], records.words_of(record));
      put_keywords(out, records.words_of(record));
    };
    if (window_) return ForwardMemory().size_of_records(*window_, by_node_, slot, put);
    ByteCounter out;
    if (!codes_) {
      put_pane(out, selected, by_node_.added(slot));
      return out.bytes;
    }
    out.put(std::uint64_t{by_node_.added(slot).size()});
    for (const std::uint32_t record : by_node_.added(slot)) put(out, selected, record);
    return out.bytes;
  }

  Run& run_;
  Selection selection_;
  std::optional<RecordWindow> window_;
  std::optional<WordCodes> codes_;
  ByNode by_node_;
  std::deque<PairSearch> searches_;
  bool unread_ = false;
};

}  // namespace

bool is_discovery(const Rule& rule) {
  constexpr std::uint64_t most_listed = 250'000;
  const auto& set = std::get<PairSet>(rule.subject);
  if (set.kind == PairSet::Kind::all_words) return true;
  return set.kind == PairSet::Kind::all_listed && set.size() > most_listed && needs_co_occurrence(rule);
}

void add_discovery_groups(Run& run, const std::vector<std::size_t>& rules, bool only_measure,
                          Groups& groups) {
  for (const std::vector<std::size_t>& members : share_streams(run.rules, rules)) {
    groups.push_back(std::make_unique<DiscoveryGroup>(run, members, only_measure));
  }
}

}  // namespace cbmon
