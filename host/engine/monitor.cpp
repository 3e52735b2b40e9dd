#include "host/engine/monitor.hpp"

#include <algorithm>
#include <stdexcept>
#include <tuple>

#include "host/engine/backend_choice.hpp"
#include "host/engine/groups.hpp"
#include "host/engine/naive_meter.hpp"
#include "host/engine/silence_watch.hpp"
#include "host/engine/ticker.hpp"
#include "kernels/probe.hpp"

namespace cbmon {

class Monitor::Engine final : public Ticker::Listener {
 public:
  Engine(const RuleSet& rules, const MonitorOptions& options, AlertSink sink,
         std::optional<ConditionStates> saved)
      : run_(rules),
        sink_(std::move(sink)),
        protocol_(options.protocol),
        after_tick_(options.after_tick),
        ticker_(rules.every, options.deal_nodes, *this),
        silence_(rules),
        seen_(rules.schema.keywords.size()) {
    if (protocol_ == Protocol::periodic)
      throw std::invalid_argument("`periodic` is `forward` with longer ticks");
    run_.protocol = protocol_ == Protocol::naive ? Protocol::forward : protocol_;
    run_.spelling = options.spelling;
    if (protocol_ == Protocol::naive) naive_.emplace(run_);
    run_.backend = choose_backend(rules, options);
    run_.measure_forward = options.measure_forward;
    run_.warm_up_until = options.warm_up_until;
    if (saved) run_.alerts.restore(std::move(*saved));
    groups_ = make_groups(run_);
  }

  void push(const Records& records) {
    note_keywords(records);
    ticker_.push(records);
  }

  void finish() { ticker_.finish(); }
  void begin(Time origin, Time first) { ticker_.begin(origin, first, 1); }
  void run_until(Time last) { ticker_.run_until(last); }
  void resume(Time last) { run_.alerts.resume(run_.rules, last); }
  [[nodiscard]] ConditionStates states() const { return run_.alerts.states(); }

  void run(const Tick& tick) override {
    run_.traffic.set_nodes(tick.nodes);
    run_.forward_traffic.set_nodes(tick.nodes);
    run_.now = tick.at;
    silence_.observe(tick);
    if (naive_) naive_->observe(tick);
    const auto start = run_.clock.start();
    for (const auto& group : groups_) group->observe(tick);
    run_.forward_traffic.end_round();
    speakers_ += run_.traffic.end_round();
    while (coordinate(tick)) {
      for (const auto& group : groups_) group->answer();
      run_.traffic.end_round();
      run_.clock.lap(run_.work.transfer_seconds);
    }
    if (!run_.changes.empty()) emit();
    if (after_tick_) {
      after_tick_({tick.at, run_.clock.last_lap_since(start), sent().bytes(), run_.forward_traffic.bytes(),
                   run_.work});
    }
  }

  [[nodiscard]] Time next_event() const override {
    Time next = never;
    for (const auto& group : groups_) next = std::min(next, group->next_event());
    return next;
  }

  [[nodiscard]] MonitorStats stats() const;

 private:
  [[nodiscard]] const Traffic& sent() const { return naive_ ? naive_->traffic() : run_.traffic; }

  bool coordinate(const Tick& tick) {
    bool spoke = false;
    for (const auto& group : groups_) spoke = group->coordinate(tick) || spoke;
    run_.traffic.end_round();
    run_.clock.lap(run_.work.coordinator_seconds);
    return spoke;
  }

  void emit() {
    std::sort(run_.changes.begin(), run_.changes.end(), [](const Change& x, const Change& y) {
      return std::tie(x.alert.rule, x.order, x.alert.a, x.alert.b) <
             std::tie(y.alert.rule, y.order, y.alert.a, y.alert.b);
    });
    for (const Change& change : run_.changes) {
      ++(change.alert.firing ? fired_ : resolved_);
      sink_(change.alert);
    }
    run_.changes.clear();
  }

  void note_keywords(const Records& records) {
    if (all_seen_) return;
    for (const std::uint32_t word : records.words) {
      if (word < seen_.size()) seen_[word] = 1;
    }
    all_seen_ = std::find(seen_.begin(), seen_.end(), 0) == seen_.end();
  }

  Run run_;
  AlertSink sink_;
  Protocol protocol_;
  std::optional<NaiveMeter> naive_;
  std::function<void(const TickReport&)> after_tick_;
  Ticker ticker_;
  Groups groups_;
  SilenceWatch silence_;
  std::vector<std::uint8_t> seen_;
  bool all_seen_ = false;
  std::uint64_t speakers_ = 0;  ///< messages in first rounds, which also say that the tick is done
  std::uint64_t fired_ = 0;
  std::uint64_t resolved_ = 0;
};

MonitorStats Monitor::Engine::stats() const {
  MonitorStats stats;
  stats.backend = run_.backend_used ? run_.backend : Backend::cpu;
  stats.gpu_unused = run_.backend != stats.backend;
  stats.device = describe(stats.backend).name;
  stats.protocol = protocol_;
  stats.records = ticker_.records();
  stats.nodes = ticker_.nodes();
  stats.conditions = run_.rules.conditions();
  stats.ticks = ticker_.ticks();
  stats.fired = fired_;
  stats.resolved = resolved_;
  stats.messages = sent().messages();
  stats.bytes = sent().bytes();
  stats.heartbeats = ticker_.node_ticks() - speakers_;
  stats.forward_messages = run_.forward_traffic.messages();
  stats.forward_bytes = run_.forward_traffic.bytes();
  stats.node_bytes = sent().node_bytes();
  stats.work = run_.work;
  stats.silent_nodes = silence_.silent_nodes();
  for (std::uint32_t keyword = 0; keyword < seen_.size(); ++keyword) {
    if (seen_[keyword] == 0) stats.unseen_keywords.push_back(keyword);
  }
  for (std::size_t rule = 0; rule < run_.defined.size(); ++rule) {
    if (!run_.defined[rule]) stats.undefined_rules.push_back(rule);
  }
  return stats;
}

Monitor::Monitor(const RuleSet& rules, const MonitorOptions& options, AlertSink sink,
                 std::optional<ConditionStates> saved)
    : engine_(std::make_unique<Engine>(rules, options, std::move(sink), std::move(saved))) {}

Monitor::~Monitor() = default;

void Monitor::push(const Records& records) { engine_->push(records); }

void Monitor::finish() { engine_->finish(); }

void Monitor::begin(Time origin, Time first) { engine_->begin(origin, first); }

void Monitor::run_until(Time last) { engine_->run_until(last); }

void Monitor::resume(Time last) { engine_->resume(last); }

ConditionStates Monitor::states() const { return engine_->states(); }

MonitorStats Monitor::stats() const { return engine_->stats(); }

}  // namespace cbmon
