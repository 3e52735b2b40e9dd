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
  monitor_.reset();
  earlier_stats_ = {};
  replace_monitor(*rules, saved.checkpoint.progress, saved.history);
  adopt(std::move(rules), saved.checkpoint.progress);
}

void Station::change_rules(std::shared_ptr<const RuleSet> rules) {
  const Progress progress = monitor_->progress();
  replace_monitor(*rules, progress, monitor_->history());
  adopt(std::move(rules), progress);
}

void Station::replace_monitor(const RuleSet& rules, const Progress& progress, const History& history) {
  auto next = std::make_unique<LiveMonitor>(rules, run_.engine, progress, history,
                                            [this](const Alert& alert) { announcer().add(alert); });
  if (monitor_) add_work(earlier_stats_, monitor_->stats());
  monitor_ = std::move(next);
}

void Station::adopt(std::shared_ptr<const RuleSet> rules, const Progress& earlier) {
  if (earlier.ticks_in_records != rules->every.in_records()) announcer().forget_ticks();
  announcer().set_rules(*rules, monitor_->identities(), monitor_->shown(monitor_->last_tick()));
  rules_ = std::move(rules);
}

void Station::add(const Records& records, Vocabulary& vocabulary) {
  summary.records += records.size();
  engine_seconds_ += seconds_of([&] {
    if (!monitor_->add(records, vocabulary) || monitor_->bloated())
      replace_monitor(*rules_, monitor_->progress(), monitor_->history());
  });
}

void Station::close(Time time) {
  engine_seconds_ += seconds_of([&] { monitor_->close(time); });
  announcer().release(monitor_->closed());
}

void Station::decide_early(Time time) {
  engine_seconds_ += seconds_of([&] { monitor_->decide_early(time); });
}

void Station::save() {
  if (!folder_) return;
  Checkpoint checkpoint;
  checkpoint.progress = monitor_->progress();
  checkpoint.inputs = inputs;
  checkpoint.announcements = announcer().announcements();
  folder_->save(checkpoint, monitor_->history());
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
                  rules_->every.in_records() ? long_ago : monitor_->last_tick(), last_save_);
}

RunResult Station::result() const {
  RunResult result;
  result.engine = monitor_->stats();
  add_work(result.engine, earlier_stats_);
  result.engine.records = summary.records;
  result.engine.fired = announcer().fired();
  result.engine.resolved = announcer().resolved();
  if (monitor_->records() != summary.records) {  // an earlier run may well have seen them
    result.engine.unseen_keywords.clear();
    result.engine.undefined_rules.clear();
  }
  result.input = summary;
  result.nodes_dealt = run_.engine.deal_nodes != 0;
  result.engine_seconds = engine_seconds_;
  return result;
}

}  // namespace cbmon
