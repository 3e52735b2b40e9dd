#include "host/cluster/site_peer.hpp"

#include <algorithm>
#include <map>
#include <utility>

#include "host/cluster/uplink.hpp"
#include "host/engine/add_work.hpp"

namespace cbmon {

class SitePeer::Machine {
 public:
  Machine(const RuleSet& rules, SiteOptions options, const Progress& earlier, const History& history,
          Send send)
      : core(rules, std::move(options), earlier, history), send_(std::move(send)) {
    link_to(core.options.shard.value_or(Shard{}).index);
  }

  void add(Records records, Vocabulary& vocabulary) {
    if (records.empty()) return;
    const std::shared_ptr<const Records> added = core.store.add(std::move(records), vocabulary);
    const bool renewed = core.store.renew();
    read_without_epoch_ += added->size();
    for (auto& [shard, link] : links) {
      if (renewed) link.end_epoch();
      if (link.epoch() == nullptr) continue;
      link.epoch()->add(*added);
      read_without_epoch_ = 0;
    }
  }

  /// Shards go at their own pace, so the fastest decides.
  [[nodiscard]] bool wants_input() const {
    if (core.store.read().ended) return false;
    std::optional<std::size_t> ahead;
    for (const auto& [shard, link] : links) {
      if (link.starved()) return true;
      if (link.epoch() != nullptr) ahead = std::min(ahead.value_or(SIZE_MAX), link.epoch()->records_ahead());
    }
    return ahead.value_or(read_without_epoch_) < core.options.read_ahead;
  }

  void receive(std::uint32_t shard, ByteSpan message, Time now) {
    try {
      const cluster::Part part = core.port.open(message);
      expect(shard < max_shards, "the shard is out of range");
      if (!core.options.shard || core.options.shard->index == shard) link_to(shard).receive(part, now);
    } catch (const MalformedMessage&) {
      ++core.port.counters.malformed;
    }
    poll(now);
  }

  Time poll(Time now) {
    if (!core.options.shard && !all_linked_ && core.hello.shards != 0) {
      for (std::uint32_t shard = 0; shard < core.hello.shards; ++shard) link_to(shard);
      all_linked_ = true;
    }
    Time due = never;
    Time durable = never;
    for (auto& [shard, link] : links) {
      due = std::min(due, link.poll(now));
      if (serves(shard)) durable = std::min(durable, link.durable());
    }
    core.store.raise_floor(durable);
    return due;
  }

  /// A link to any other shard is only there to be refused.
  [[nodiscard]] bool serves(std::uint32_t shard) const {
    return core.hello.shards == 0 || shard < core.hello.shards;
  }

  cluster::SiteCore core;
  std::map<std::uint32_t, cluster::Uplink> links;  ///< by shard

 private:
  cluster::Uplink& link_to(std::uint32_t shard) {
    return links.try_emplace(shard, core, shard, [this, shard](ByteSpan message) { send_(shard, message); })
        .first->second;
  }

  Send send_;
  bool all_linked_ = false;
  std::size_t read_without_epoch_ = 0;
};

SitePeer::SitePeer(const RuleSet& rules, SiteOptions options, const Progress& earlier, const History& history,
                   Send send)
    : machine_(std::make_unique<Machine>(rules, std::move(options), earlier, history, std::move(send))) {}

SitePeer::~SitePeer() = default;

void SitePeer::add(Records records, Vocabulary& vocabulary) { machine_->add(std::move(records), vocabulary); }

void SitePeer::close(Time time) { machine_->core.store.close(time); }

void SitePeer::end() { machine_->core.store.end(); }

void SitePeer::set_stalled(bool stalled) {
  if (std::exchange(machine_->core.stalled, stalled) == stalled) return;
  for (auto& [shard, link] : machine_->links) link.send_state();
}

Time SitePeer::closed() const { return machine_->core.store.read().closed; }

bool SitePeer::wants_input() const { return machine_->wants_input(); }

void SitePeer::receive(std::uint32_t shard, ByteSpan message, Time now) {
  machine_->receive(shard, message, now);
}

Time SitePeer::poll(Time now) { return machine_->poll(now); }

void SitePeer::set_max_payload(std::size_t bytes) { machine_->core.port.set_max_payload(bytes); }

bool SitePeer::finished() const {
  return std::ranges::all_of(machine_->links, [this](const auto& entry) {
    return entry.second.finished() || !machine_->serves(entry.first);
  });
}

Refusal SitePeer::refusal() const {
  for (const auto& [shard, link] : machine_->links) {
    if (machine_->serves(shard) && link.refusal() != Refusal::none) return link.refusal();
  }
  return Refusal::none;
}

std::vector<AwaitedCoordinator> SitePeer::awaited() const {
  const std::uint32_t shards = std::max(machine_->core.hello.shards, 1U);
  std::vector<AwaitedCoordinator> awaited;
  for (const auto& [shard, link] : machine_->links) {
    if (shard < shards && !link.finished()) awaited.push_back({{shard, shards}, link.heard_at()});
  }
  return awaited;
}

Progress SitePeer::progress() const { return machine_->core.store.progress(); }

const History& SitePeer::history() const { return machine_->core.store.history(); }

void SitePeer::saved() { machine_->core.store.saved(); }

const LinkCounters& SitePeer::counters() const { return machine_->core.port.counters; }

EngineStats SitePeer::stats() const {
  std::optional<EngineStats> sum;
  for (const auto& [shard, link] : machine_->links) {
    if (link.epoch() == nullptr || link.epoch()->half() == nullptr) continue;
    const EngineStats part = link.epoch()->half()->stats();
    if (sum) {
      add_work(*sum, part);
    } else {
      sum = part;
    }
  }
  EngineStats stats = sum.value_or(EngineStats{});
  add_work(stats, machine_->core.earlier_stats);
  stats.records = machine_->core.store.records();
  return stats;
}

}  // namespace cbmon
