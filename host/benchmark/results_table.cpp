#include <fmt/format.h>

#include <array>

#include "host/benchmark/figures.hpp"
#include "host/benchmark/results.hpp"
#include "host/output/columns.hpp"
#include "host/output/wording.hpp"

namespace cbmon {
namespace {

/// "12.3M"
std::string scaled(double value) {
  constexpr std::array prefixes{"", "k", "M", "G", "T"};
  std::size_t prefix = 0;
  for (; value >= 999.5 && prefix + 1 < prefixes.size(); ++prefix) value /= 1000;
  return fmt::format("{:.3g}{}", value, prefixes[prefix]);
}

std::string split_of(const Timed& total) {
  const auto percent = [&](double seconds) { return total.seconds > 0 ? 100 * seconds / total.seconds : 0; };
  return fmt::format("{:2.0f}/{:2.0f}/{:2.0f}/{:2.0f}", percent(total.work.apply_seconds),
                     percent(total.work.check_seconds), percent(total.work.transfer_seconds),
                     percent(total.work.coordinator_seconds));
}

std::vector<std::string> row_of(const Sweep& sweep, const Point& point) {
  std::vector<std::string> row{point.function, format_count(point.nodes), format_count(point.conditions),
                               std::string(name_of(point.backend))};
  if (!point.refusal.empty()) {
    row.push_back("refused: " + point.refusal);
    return row;
  }
  if (point.ran_on != point.backend) row.back() += " (unused)";
  const Figures figures(sweep, point);
  const double spread =
      figures.records_a_second > 0 ? (figures.fastest - figures.slowest) / figures.records_a_second : 0;
  row.insert(row.end(),
             {scaled(figures.records_a_second), fmt::format("{:.0f}%", 100 * spread),
              scaled(figures.updates_a_second), scaled(figures.checks_a_second),
              format_seconds(figures.median_tick), format_seconds(figures.p99_tick), split_of(figures.total),
              fmt::format("{:.2f}%", 100 * figures.sync_share),
              format_bytes(static_cast<double>(point.memory_bytes)),
              figures.bandwidth_share ? fmt::format("{:.0f}%", 100 * *figures.bandwidth_share) : "-",
              figures.over_cpu ? fmt::format("{:.1f}x", *figures.over_cpu) : "-"});
  return row;
}

}  // namespace

std::string sweep_table(const Sweep& sweep) {
  std::string text =
      fmt::format("protocol {}, {}\n", name_of(sweep.protocol), count_of(sweep.threads, "CPU thread"));
  for (const Machine& machine : sweep.machines) {
    text += fmt::format("{}: {}, copies {}/s (read plus written)\n", name_of(machine.backend), machine.device,
                        format_bytes(machine.copy_bytes_a_second));
  }
  std::vector<std::vector<std::string>> rows{{"function", "nodes", "conditions", "back end", "records/s",
                                              "spread", "updates/s", "checks/s", "tick p50", "p99", "split %",
                                              "syncs", "memory", "of copy", "GPU/CPU"}};
  for (const Point& point : sweep.points) rows.push_back(row_of(sweep, point));
  text +=
      '\n' + align_columns(rows) +
      "\nThe alerts of every point equalled those of a central computation.\n"
      "spread: the range of the repeats. split: apply/check/transfer/coordinator. syncs: conditions a tick.\n"
      "of copy: what the check reads a second, over the copy bandwidth; above 100% it runs from cache.\n";
  for (const std::string& note : sweep.notes) text += "note: " + note + '\n';
  return text;
}

}  // namespace cbmon
