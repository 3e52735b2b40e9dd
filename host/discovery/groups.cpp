#include "host/discovery/groups.hpp"

#include <algorithm>
#include <deque>

#include "host/discovery/record_wire.hpp"
#include "host/discovery/search.hpp"
#include "host/window/streams.hpp"

namespace cbmon {
namespace {

/// `forward` for the discovery rules that share a stream.
class DiscoveryGroup final : public Group {
 public:
  DiscoveryGroup(Run& run, const std::vector<std::size_t>& rules, bool only_measure)
      : run_(run), stream_(run.rules, rules), only_measure_(only_measure) {
    if (run.has_nodes()) {
      sender_.emplace(run, stream_, run.role == Role::site && !only_measure);
    } else {
      receiver_.emplace(run, stream_);
    }
    if (only_measure || !run.has_coordinator()) return;
    for (const std::size_t rule : rules) searches_.emplace_back(run, rule);
  }

  void observe(const Tick& tick) override {
    for (const RecordSender::Sent& sent : sender_->advance(tick)) {
      if (run_.measure_forward) run_.forward_traffic.add_section(sent.node, sent.bytes);
      if (!only_measure_) run_.traffic.add_section(sent.node, sent.bytes);
    }
    run_.clock.lap(run_.work.transfer_seconds);
  }

  bool coordinate(const Tick& tick) override {
    if (run_.answering) return false;
    // Joined, the tick's own records stand for the messages, which hold all that these rules see of them.
    Tick told = tick;
    if (receiver_) told.records = receiver_->take(tick.at);
    for (PairSearch& search : searches_) search.advance(told);
    return false;
  }

  [[nodiscard]] Time next_event() const override {
    Time next = never;
    for (const PairSearch& search : searches_) next = std::min(next, search.next_event());
    return next;
  }

  void mark_words(std::vector<bool>& held) const override { sender_->mark_words(held); }

  void forget_words() override {
    if (stream_.keywords) return;
    // The coordinator tells the nodes to spell their words out again.
    sender_->restart_codes();
    run_.traffic.add_section_for_all(0);
    if (run_.measure_forward) run_.forward_traffic.add_section_for_all(0);
  }

  void write(Outbox& out) override {
    if (sender_) sender_->write(out);
  }

  void read(MessageSection& section) override {
    expect(receiver_ && !run_.answering, "records out of turn");
    receiver_->read(section);
  }

  [[nodiscard]] bool only_measures() const override { return only_measure_; }

 private:
  Run& run_;
  RecordStream stream_;
  bool only_measure_;
  std::optional<RecordSender> sender_;
  std::optional<RecordReceiver> receiver_;  ///< in its place, at a coordinator that is apart
  std::deque<PairSearch> searches_;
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
