#include "host/compare/results.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "host/output/columns.hpp"
#include "host/output/stats_json.hpp"
#include "host/output/wording.hpp"

namespace cbmon {
namespace {

std::string ratio(std::uint64_t count, std::uint64_t yardstick) {
  if (yardstick == 0) return "-";
  const double value = static_cast<double>(count) / static_cast<double>(yardstick);
  return value < 100 ? fmt::format("{:#.3g}", value) : fmt::format("{:.0f}", value);
}

std::vector<std::string> cells_of(const CompareRow& row) {
  const EngineStats& stats = row.result.engine;
  const bool checks = stats.work.checks != 0;
  return {std::string(name_of(stats.protocol)),
          row.threshold ? fmt::format("{}", *row.threshold) : "-",
          format_count(stats.nodes),
          format_count(stats.messages),
          ratio(stats.messages, row.naive_messages),
          ratio(stats.messages, stats.forward_messages),
          format_bytes(static_cast<double>(stats.bytes)),
          ratio(stats.bytes, row.naive_bytes),
          ratio(stats.bytes, stats.forward_bytes),
          format_count(stats.work.syncs),
          format_count(stats.work.false_alarms),
          format_count(row.shortfall.missed),
          format_count(row.shortfall.late),
          checks ? format_seconds(row.mean_check_seconds) : "-",
          checks ? format_seconds(row.worst_check_seconds) : "-",
          fmt::format("{:.3g} J", row.joules)};
}

}  // namespace

std::string comparison_table(const ProtocolComparison& comparison) {
  std::vector<std::vector<std::string>> rows{{"protocol", "threshold", "nodes", "messages", "/naive",
                                              "/forward", "bytes", "/naive", "/forward", "syncs",
                                              "false alarms", "missed", "late", "check", "worst", "energy"}};
  for (const CompareRow& row : comparison.rows) rows.push_back(cells_of(row));
  if (!comparison.rows.front().threshold) {
    for (auto& row : rows) row.erase(row.begin() + 1);
  }
  std::string text =
      align_columns(rows) +
      "\nmissed, late: alerts, beside a central computation. check: the mean time of a local test; worst: "
      "that mean\nin the slowest tick. ";
  text += fmt::format("energy is a model, not a measurement: {} J a byte plus {} J a CPU second.\n",
                      comparison.energy.joules_a_byte, comparison.energy.watts);
  for (const std::string& note : comparison.notes) text += "note: " + printable(note) + '\n';
  return text;
}

std::string comparison_json(const ProtocolComparison& comparison) {
  auto array = nlohmann::ordered_json::array();
  for (const CompareRow& row : comparison.rows) {
    nlohmann::ordered_json json = stats_object(row.result);
    json["threshold"] = row.threshold ? nlohmann::ordered_json(*row.threshold) : nlohmann::ordered_json();
    json["naive_messages"] = row.naive_messages;
    json["naive_bytes"] = row.naive_bytes;
    json["missed_alerts"] = row.shortfall.missed;
    json["late_alerts"] = row.shortfall.late;
    json["mean_check_seconds"] = row.mean_check_seconds;
    json["worst_check_seconds"] = row.worst_check_seconds;
    json["cpu_seconds"] = row.cpu_seconds;
    json["energy_model"] = {{"joules", row.joules},
                            {"joules_per_byte", comparison.energy.joules_a_byte},
                            {"joules_per_cpu_second", comparison.energy.watts}};
    array.push_back(std::move(json));
  }
  return array.dump(2) + '\n';
}

}  // namespace cbmon
