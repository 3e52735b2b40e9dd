#include "host/live/outlet.hpp"

#include "host/replay/ticks.hpp"

namespace cbmon {

std::vector<Metric> input_metrics(const ReadSummary& summary) {
  return {
      metric("records_total", "Records used.", summary.records),
      metric("unreadable_records_total", "Records left out as unreadable.", summary.skipped - summary.late),
      metric("late_records_total", "Records left out as too late.", summary.late)};
}

Outlet::Outlet(const LiveOptions& live)
    : live_(live), board_(live.alertmanager_url.empty() ? 0 : AlertmanagerClient::patience) {
  if (!live.alertmanager_url.empty()) alertmanager_.emplace(live.alertmanager_url, board_);
}

void Outlet::listen() {
  if (!live_.listen_address.empty()) server_.emplace(live_.listen_address, board_);
}

void Outlet::start(Announcements saved, bool write_ahead) {
  announcer_ = std::make_unique<Announcer>(std::move(saved), live_.style, write_ahead,
                                           server_ || alertmanager_ ? &board_ : nullptr);
}

void Outlet::flush() {
  if (announcer_->flush() && alertmanager_) alertmanager_->wake();
}

void Outlet::publish(std::vector<Metric> metrics, const EngineStats& stats, Time last_tick, Time last_save) {
  if (!server_) return;
  const auto add = [&](const char* name, const char* help, auto value) {
    metrics.push_back(metric(name, help, value));
  };
  add("ticks_total", "Ticks decided.", stats.ticks);
  add("alerts_fired_total", "Alerts that have fired.", announcer_->fired());
  add("alerts_resolved_total", "Alerts that have resolved.", announcer_->resolved());
  add("alerts_firing", "Alerts that are firing.", announcer_->announcements().firing.size());
  add("nodes", "Nodes known.", stats.nodes);
  add("conditions", "Conditions that the rules list.", stats.conditions);
  add("protocol_messages_total", "Messages between the nodes and the coordinator.", stats.messages);
  add("protocol_bytes_total", "Bytes between the nodes and the coordinator.", stats.bytes);
  if (last_tick != long_ago)
    add("last_tick_timestamp_seconds", "The last tick decided.", in_seconds(last_tick));
  if (last_save != long_ago)
    add("last_save_timestamp_seconds", "When the state was last saved.", in_seconds(last_save));
  if (alertmanager_)
    add("alertmanager_failures_total", "Failed requests to Alertmanager.", alertmanager_->failures());
  server_->publish(std::move(metrics));
}

}  // namespace cbmon
