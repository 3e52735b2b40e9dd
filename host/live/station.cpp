#include "host/live/station.hpp"

#include "host/core/stopwatch.hpp"

namespace cbmon {

Station::Station(const RunOptions& run, const LiveOptions& live)
    : run_(run), live_(live), board_(live.alertmanager_url.empty() ? 0 : AlertmanagerClient::patience) {
  if (!live.alertmanager_url.empty()) alertmanager_.emplace(live.alertmanager_url, board_);
  if (!live.state_path.empty()) folder_.emplace(live.state_path);
  if (!live.listen_address.empty()) server_.emplace(live.listen_address, board_);
}

void Station::start(std::shared_ptr<const RuleSet> rules, bool write_ahead) {
  Snapshot saved = folder_ ? folder_->load() : Snapshot{};
  inputs = std::move(saved.checkpoint.inputs);
  announcer_ = std::make_unique<Announcer>(std::move(saved.checkpoint.announcements), live_.style,
                                           write_ahead, server_ || alertmanager_ ? &board_ : nullptr);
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
  auto next = std::make_unique<LiveMonitor>(rules, run_.monitor, progress, history,
                                            [this](const Alert& alert) { announcer_->add(alert); });
  if (monitor_) add_work(earlier_stats_, monitor_->stats());
  monitor_ = std::move(next);
}

void Station::adopt(std::shared_ptr<const RuleSet> rules, const Progress& earlier) {
  if (earlier.ticks_in_records != rules->every.in_records()) announcer_->forget_ticks();
  announcer_->set_rules(*rules, monitor_->identities(), monitor_->shown(monitor_->last_tick()));
  rules_ = std::move(rules);
}

void Station::add(const Records& records, Vocabulary& vocabulary) {
  summary.records += records.size();
  monitor_seconds_ += seconds_of([&] {
    if (!monitor_->add(records, vocabulary) || monitor_->bloated())
      replace_monitor(*rules_, monitor_->progress(), monitor_->history());
  });
}

void Station::close(Time time) {
  monitor_seconds_ += seconds_of([&] { monitor_->close(time); });
  announcer_->release(monitor_->closed());
}

void Station::decide_early(Time time) {
  monitor_seconds_ += seconds_of([&] { monitor_->decide_early(time); });
}

void Station::flush() {
  if (announcer_->flush() && alertmanager_) alertmanager_->wake();
}

void Station::save() {
  if (!folder_) return;
  folder_->save({monitor_->progress(), inputs, announcer_->announcements()}, monitor_->history());
  last_save_ = time_now();
}

void Station::publish() {
  if (!server_) return;
  const MonitorStats stats = result().monitor;
  std::vector<Metric> metrics;
  const auto add = [&](const char* name, const char* help, auto value) {
    metrics.push_back({std::string("cbmon_") + name, help, static_cast<double>(value)});
  };
  const auto seconds = [](Time time) { return static_cast<double>(time) / 1e9; };
  add("records_total", "Records used.", summary.records);
  add("unreadable_records_total", "Records left out as unreadable.", summary.skipped - summary.late);
  add("late_records_total", "Records left out as too late.", summary.late);
  add("ticks_total", "Ticks decided.", stats.ticks);
  add("alerts_fired_total", "Alerts that have fired.", stats.fired);
  add("alerts_resolved_total", "Alerts that have resolved.", stats.resolved);
  add("alerts_firing", "Alerts that are firing.", announcer_->announcements().firing.size());
  add("inputs_stalled", "Inputs that have stopped.", announcer_->stalled_inputs().size());
  add("nodes", "Nodes known.", stats.nodes);
  add("conditions", "Conditions that the rules list.", stats.conditions);
  add("protocol_messages_total", "Messages that a deployment would have sent.", stats.messages);
  add("protocol_bytes_total", "Bytes that a deployment would have sent.", stats.bytes);
  add("last_reload_successful", "Whether the last reload of the rules worked.", !last_reload_failed);
  if (!rules_->every.in_records() && monitor_->last_tick() != long_ago)
    add("last_tick_timestamp_seconds", "The last tick decided.", seconds(monitor_->last_tick()));
  if (folder_) add("last_save_timestamp_seconds", "When the state was last saved.", seconds(last_save_));
  if (alertmanager_)
    add("alertmanager_failures_total", "Failed requests to Alertmanager.", alertmanager_->failures());
  server_->publish(std::move(metrics));
}

RunResult Station::result() const {
  RunResult result;
  result.monitor = monitor_->stats();
  add_work(result.monitor, earlier_stats_);
  result.monitor.records = summary.records;
  result.monitor.fired = announcer_->fired();
  result.monitor.resolved = announcer_->resolved();
  if (monitor_->records() != summary.records) {  // an earlier run may well have seen them
    result.monitor.unseen_keywords.clear();
    result.monitor.undefined_rules.clear();
  }
  result.input = summary;
  result.nodes_dealt = run_.monitor.deal_nodes != 0;
  result.monitor_seconds = monitor_seconds_;
  return result;
}

}  // namespace cbmon
