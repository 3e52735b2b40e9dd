// What a tick costs a coordinator, with its sites in the same process and no broker. The time is the
// coordinator's alone: checksums, decoding, deciding and encoding, on one thread.

#include <benchmark/benchmark.h>
#include <fmt/core.h>

#include <algorithm>
#include <ctime>
#include <deque>

#include "host/benchmark/workload.hpp"
#include "host/cluster/coordinator_peer.hpp"
#include "host/cluster/site_peer.hpp"
#include "kernels/cpu/parallel.hpp"

namespace cbmon {
namespace {

double thread_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

/// Node n is at site n % sites. No message is lost, so the clock can stand still.
class ClusterInMemory {
 public:
  ClusterInMemory(Workload& workload, std::uint32_t sites, Protocol protocol) : workload_(workload) {
    CoordinatorOptions options;
    options.engine = {Backend::cpu, protocol};
    for (std::uint32_t site = 0; site < sites; ++site) {
      options.sites.push_back(std::to_string(site));
      add_site(site);
    }
    const auto send = [this](const std::string& site, ByteSpan message) {
      down_.emplace_back(std::stoul(site), Payload(message.begin(), message.end()));
    };
    coordinator_ = std::make_unique<CoordinatorPeer>(
        workload.rules, options, SavedCoordinator{},
        CoordinatorPeer::Outputs{send, [](const Alert&) {}, nullptr, nullptr}, 0);
  }

  /// Returns the coordinator's seconds.
  double run_tick() {
    feed_sites();
    double seconds = 0;
    while (!up_.empty()) {
      const double start = thread_seconds();
      for (const auto& [site, message] : up_) coordinator_->receive(std::to_string(site), message, 0);
      seconds += thread_seconds() - start;
      up_.clear();
      for (const auto& [site, message] : down_) sites_[site].receive(0, message, 0);
      down_.clear();
    }
    if (coordinator_->last_tick() != tick_) throw std::logic_error("the tick was not decided");
    return seconds;
  }

  [[nodiscard]] Volume traffic() const {
    const Volume sent = coordinator_->counters().sent.total();
    const Volume received = coordinator_->counters().received.total();
    return {sent.messages + received.messages, sent.bytes + received.bytes};
  }

 private:
  using Mail = std::vector<std::pair<std::size_t, Payload>>;

  void add_site(std::uint32_t site) {
    SiteOptions options;
    options.engine.backend = Backend::cpu;
    options.engine.measure_forward = false;
    sites_.emplace_back(workload_.rules, options, Progress{}, History{},
                        [this, site](std::uint32_t /*shard*/, ByteSpan message) {
                          up_.emplace_back(site, Payload(message.begin(), message.end()));
                        });
    const auto name = [this, site](std::uint32_t node) -> std::string_view {
      return node_name_ = fmt::format("n{}", node * sites_.size() + site);
    };
    vocabularies_.push_back({{name}, {}});
  }

  void feed_sites() {
    Records records;
    workload_.next(records);
    std::ranges::fill(records.time, tick_);
    tick_ += Workload::tick_length;
    std::vector<Records> shares(sites_.size());
    for (std::size_t record = 0; record < records.size(); ++record) {
      Records& share = shares[records.node[record] % sites_.size()];
      share.append(records, record, record + 1);
      share.node.back() /= static_cast<std::uint32_t>(sites_.size());
    }
    for (std::size_t site = 0; site < sites_.size(); ++site) {
      sites_[site].add(std::move(shares[site]), vocabularies_[site]);
      sites_[site].close(tick_);
      sites_[site].poll(0);
    }
  }

  Workload& workload_;
  std::deque<SitePeer> sites_;
  std::vector<Vocabulary> vocabularies_;
  std::unique_ptr<CoordinatorPeer> coordinator_;
  Mail up_;
  Mail down_;
  std::string node_name_;
  Time tick_ = 0;
};

/// 1,000 pairs, `range(0)` nodes and `range(1)` sites. An iteration is a tick, once the window is full.
void coordinator_tick(benchmark::State& state, Protocol protocol) {
  constexpr std::uint64_t pairs = 1000;
  const auto nodes = static_cast<std::uint32_t>(state.range(0));
  const std::size_t ticks_a_repeat = pair_workload(nodes, pairs, 1, 1).ticks_a_repeat;
  const auto repeats = static_cast<unsigned>(state.max_iterations / ticks_a_repeat + 1);
  Workload workload = pair_workload(nodes, pairs, repeats, 1);
  ClusterInMemory cluster(workload, static_cast<std::uint32_t>(state.range(1)), protocol);
  for (int tick = 0; tick < Workload::window_ticks; ++tick) cluster.run_tick();
  const Volume before = cluster.traffic();
  for ([[maybe_unused]] auto pass : state) state.SetIterationTime(cluster.run_tick());
  const auto per_tick = [](std::uint64_t count) {
    return benchmark::Counter(static_cast<double>(count), benchmark::Counter::kAvgIterations);
  };
  state.counters["messages"] = per_tick(cluster.traffic().messages - before.messages);
  state.counters["bytes"] = per_tick(cluster.traffic().bytes - before.bytes);
}

void register_coordinator_tick(Protocol protocol, std::int64_t nodes, std::int64_t sites) {
  const std::string name =
      fmt::format("coordinator_tick/{}{}", name_of(protocol), nodes > 10 ? "/large" : "");
  const auto run = [=](benchmark::State& state) {
    run_on_threads(1, [&] { coordinator_tick(state, protocol); });
  };
  benchmark::RegisterBenchmark(name.c_str(), run)
      ->ArgNames({"nodes", "sites"})
      ->Args({nodes, sites})
      ->Iterations(Workload::window_ticks)
      ->UseManualTime()
      ->Unit(benchmark::kMicrosecond);
}

[[maybe_unused]] const bool coordinator_ticks_registered = [] {
  constexpr std::int64_t few_sites = 10;
  for (const Protocol protocol : {Protocol::automatic, Protocol::forward, Protocol::cb_lazy}) {
    for (const std::int64_t nodes : {10, 100, 1000, 10'000}) {
      register_coordinator_tick(protocol, nodes, few_sites);
      const bool fits = nodes <= 1000 || !tests_every_cell(protocol);  // each site would have a bank
      if (nodes > few_sites && fits) register_coordinator_tick(protocol, nodes, nodes);
    }
  }
  return true;
}();

}  // namespace
}  // namespace cbmon
