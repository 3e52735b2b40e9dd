#include "host/live/station.hpp"

#include "host/core/stopwatch.hpp"

namespace cbmon {

Station::Station(const RunOptions& run, const LiveOptions& live) : run_(run), outlet_(live) {
  if (!live.state_path.empty()) folder_.emplace(live.state_path, "run");
  outlet_.listen();
}

void Station::start(std::shared_ptr<const RuleSet> rules, bool write_ahead) {
  Snapshot saved = folder_ ? folder_->load() : Snapshot{};
  inputs = std::move(saved.checkpoint.inputs);
  outlet_.start(std::move(saved.checkpoint.announcements), write_ahead);
  const Progress& earlier = saved.checkpoint.progress;
  engines_.emplace(*rules, run_.engine, earlier, saved.history,
                   [this](const Alert& alert) { announcer().add(alert); });
  adopt(std::move(rules), earlier.ticks_in_records);
}

void Station::change_rules(std::shared_ptr<const RuleSet> rules) {
  engines_->change_rules(*rules);
  adopt(std::move(rules), rules_->every.in_records());
}

/// `counted_before` is whether the ticks have so far been in records.
void Station::adopt(std::shared_ptr<const RuleSet> rules, bool counted_before) {
  if (counted_before != rules->every.in_records()) announcer().forget_ticks();
  announcer().set_rules(*rules, engine().identities(), engine().shown(engine().last_tick()));
  rules_ = std::move(rules);
}

void Station::add(const Records& records, Vocabulary& vocabulary) {
  summary.records += records.size();
  engine_seconds_ += seconds_of([&] { engines_->add(records, vocabulary); });
}

void Station::close(Time time) {
  engine_seconds_ += seconds_of([&] { engines_->engine().close(time); });
  announcer().release(engine().closed());
}

void Station::decide_early(Time time) {
  engine_seconds_ += seconds_of([&] { engines_->engine().decide_early(time); });
}

void Station::save() {
  if (!folder_) return;
  Checkpoint checkpoint;
  checkpoint.progress = engine().progress();
  checkpoint.inputs = inputs;
  checkpoint.announcements = announcer().announcements();
  folder_->save(checkpoint, engine().history());
  last_save_ = time_now();
}

void Station::publish() {
  if (!outlet_.listens()) return;
  std::vector<Metric> metrics = input_metrics(summary);
  metrics.push_back(
      metric("inputs_stalled", "Inputs that have stopped.", announcer().stalled_inputs().size()));
  metrics.push_back(
      metric("last_reload_successful", "Whether the last reload of the rules worked.", !last_reload_failed));
  outlet_.publish(std::move(metrics), result().engine,
                  rules_->every.in_records() ? long_ago : engine().last_tick(), last_save_);
}

RunResult Station::result() const {
  RunResult result;
  result.engine = engines_->stats();
  result.engine.records = summary.records;
  result.engine.fired = announcer().fired();
  result.engine.resolved = announcer().resolved();
  if (engine().records() != summary.records) {  // an earlier run may well have seen them
    result.engine.unseen_keywords.clear();
    result.engine.undefined_rules.clear();
  }
  result.input = summary;
  result.nodes_dealt = run_.engine.deal_nodes != 0;
  result.engine_seconds = engine_seconds_;
  return result;
}

}  // namespace cbmon
