#include "host/live/announcer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>
#include <utility>

#include "host/output/wording.hpp"
#include "host/replay/ticks.hpp"

namespace cbmon {
namespace {

using Json = nlohmann::ordered_json;

/// The key of a rule's alert starts with a digit.
constexpr std::string_view silence_key = "silent ";
constexpr std::string_view stall_key = "stalled ";

/// With a pair's words, it is what identifies an alert to its readers.
std::string key_start(const Rule& rule) {
  std::string key = fmt::format("{}:{}", rule.name.size(), rule.name);
  for (const auto& [name, value] : rule.labels) key += fmt::format("{}={}:{}", name, value.size(), value);
  return key;
}

std::string row_of(const std::string& line) {
  const Json alert = Json::parse(line);
  std::string row = alert.contains("time") ? alert["time"].get<std::string>() : alert["record"].dump();
  row += fmt::format("  {:8}  {}", alert["state"].get<std::string>(), alert["alert"].get<std::string>());
  for (const Json& label : alert["labels"]) row += "  " + label.get<std::string>();
  if (alert.contains("reason")) row += "  " + alert["reason"].get<std::string>();
  return printable(row) + '\n';
}

std::string retirement_of(const std::string& line, const RuleSet& rules, std::int64_t at) {
  Json alert = Json::parse(line);
  const char* tick = rules.every.in_records() ? "record" : "time";
  if (alert.contains(tick) && at != long_ago)
    alert[tick] = rules.every.in_records() ? Json(at) : Json(format_time(at));
  alert["state"] = "resolved";
  alert["value"] = nullptr;
  alert["reason"] = "the rule was changed or removed";
  alert.erase("counts");
  return alert.dump();
}

/// An alert that is no rule's, and so has the machine's time.
Json alert_of_quiet(const char* name, bool firing, const Json& labels, double seconds) {
  return {{"time", format_time(tick_at_or_before(time_now(), one_second / 1000))},
          {"alert", name},
          {"state", firing ? "firing" : "resolved"},
          {"labels", labels},
          {"value", std::round(seconds * 1000) / 1000}};
}

}  // namespace

Announcer::Announcer(Announcements saved, Style style, bool keep_unsent, Board* board)
    : state_(std::move(saved)), style_(style), keep_unsent_(keep_unsent), board_(board) {
  output_.add(state_.unsent);
  any_stalled_ = !stalled_inputs().empty();
  if (board_ == nullptr) return;
  for (const auto& [key, alert] : state_.firing) news_[key] = {alert.line, alert.started, std::nullopt};
}

void Announcer::set_rules(const RuleSet& rules, std::vector<std::string> identities, std::int64_t at) {
  identities_ = std::move(identities);
  key_starts_.clear();
  for (const Rule& rule : rules.rules) key_starts_.push_back(key_start(rule));
  json_ = json_format(rules);
  if (style_ != Style::json) {
    table_ = table_format(rules, style_ == Style::coloured_table);
    heading_ = table_->heading();
  }
  for (auto entry = state_.firing.begin(); entry != state_.firing.end();) {
    const FiringAlert& alert = entry->second;
    const bool stays = alert.rule.empty() || std::ranges::find(identities_, alert.rule) != identities_.end();
    entry = stays ? std::next(entry) : resolve(entry, retirement_of(alert.line, rules, at));
  }
}

void Announcer::add(const Alert& alert) {
  const std::string key = fmt::format("{}\n{}\n{}", key_starts_[alert.rule], alert.a, alert.b);
  std::string line(json_->line(alert));
  line.pop_back();
  const std::string_view row = table_ ? table_->line(alert) : "";
  const auto entry = state_.firing.find(key);
  if (entry == state_.firing.end()) {
    if (alert.firing) fire(key, identities_[alert.rule], std::move(line), row);
    return;
  }

  FiringAlert& known = entry->second;
  const bool in_doubt = any_stalled_ || (doubt_undefined_ && !alert.value);
  if (alert.firing) {
    known.resolution.clear();
  } else if (in_doubt || alert.tick <= state_.hold_until) {
    known.resolution = std::move(line);
    known.held_until = in_doubt ? never : state_.hold_until;
    any_held_ = true;
  } else {
    resolve(entry, line, row);
  }
}

void Announcer::set_stalled(const std::string& input, bool stalled, double quiet_seconds) {
  const std::string key = std::string(stall_key) + input;
  if (stalled == state_.firing.contains(key)) return;
  toggle(key, alert_of_quiet("InputStalled", stalled, {{"input", input}}, quiet_seconds).dump());
  any_stalled_ = !stalled_inputs().empty();
}

void Announcer::set_silent(const std::string& site, bool silent, double quiet_seconds,
                           std::string_view reason) {
  const std::string key = std::string(silence_key) + site;
  if (silent == state_.firing.contains(key)) return;
  Json alert = alert_of_quiet("SiteSilent", silent, {{"site", site}}, quiet_seconds);
  if (!reason.empty()) alert["reason"] = reason;
  toggle(key, alert.dump());
}

void Announcer::toggle(const std::string& key, std::string line) {
  const auto entry = state_.firing.find(key);
  if (entry == state_.firing.end()) {
    fire(key, "", std::move(line));
  } else {
    resolve(entry, line);
  }
}

bool Announcer::stalled(const std::string& input) const {
  return any_stalled_ && state_.firing.contains(std::string(stall_key) + input);
}

std::vector<std::string> Announcer::stalled_inputs() const {
  std::vector<std::string> inputs;
  auto entry = state_.firing.lower_bound(std::string(stall_key));
  for (; entry != state_.firing.end(); ++entry) inputs.push_back(entry->first.substr(stall_key.size()));
  return inputs;
}

void Announcer::hold_until(Time tick, bool and_later_ones) {
  if (and_later_ones) state_.hold_until = std::max(state_.hold_until, tick);
  if (any_stalled_ || !any_held_) return;
  for (auto& [key, alert] : state_.firing) {
    if (alert.held_until == never) alert.held_until = std::max(tick, state_.hold_until);
  }
}

void Announcer::release(Time tick) {
  if (!std::exchange(any_held_, false)) return;
  for (auto entry = state_.firing.begin(); entry != state_.firing.end();) {
    const FiringAlert& alert = entry->second;
    const bool held = !alert.resolution.empty();
    const bool due = held && alert.held_until <= tick;
    any_held_ = any_held_ || (held && !due);
    entry = due ? resolve(entry, alert.resolution) : std::next(entry);
  }
}

void Announcer::fire(const std::string& key, const std::string& rule, std::string line,
                     std::string_view row) {
  print(line, row);
  ++fired_;
  const Time now = time_now();
  if (board_ != nullptr) news_[key] = {line, now, std::nullopt};
  state_.firing[key] = {rule, std::move(line), now, "", 0};
}

Announcer::Entry Announcer::resolve(Entry entry, const std::string& line, std::string_view row) {
  print(line, row);
  ++resolved_;
  // The line that fired has the labels by which the alert is known, even if they quote its value.
  if (board_ != nullptr) news_[entry->first] = {entry->second.line, entry->second.started, time_now()};
  return state_.firing.erase(entry);
}

void Announcer::print(const std::string& line, std::string_view row) {
  std::string text = std::exchange(heading_, {});
  text += style_ == Style::json ? line + '\n' : row.empty() ? row_of(line) : std::string(row);
  output_.add(text);
  if (keep_unsent_) state_.unsent += text;
}

bool Announcer::flush() {
  const bool posted = !news_.empty();
  for (auto& [key, posting] : news_) board_->post(key, std::move(posting));
  news_.clear();
  if (!output_.empty()) output_.release(stdout);
  state_.unsent.clear();
  return posted;
}

}  // namespace cbmon
