#include <nlohmann/json.hpp>

#include "host/benchmark/figures.hpp"
#include "host/benchmark/results.hpp"
#include "host/output/stats_json.hpp"

namespace cbmon {
namespace {

using Json = nlohmann::ordered_json;

Json point_json(const Sweep& sweep, const Point& point) {
  Json json{{"function", point.function},
            {"nodes", point.nodes},
            {"conditions", point.conditions},
            {"backend", name_of(point.backend)}};
  if (!point.refusal.empty()) {
    json["refused"] = point.refusal;
    return json;
  }
  const Figures figures(sweep, point);
  const Timed& total = figures.total;
  json["ran_on"] = name_of(point.ran_on);
  json["repeats"] = point.repeats.size();
  json["ticks"] = total.tick_seconds.size();
  json["seconds"] = total.seconds;
  json["records"] = total.records;
  json.update(work_counts_object(total.work));
  json["messages"] = total.messages;
  json["bytes"] = total.bytes;
  json["records_per_second"] = figures.records_a_second;
  json["records_per_second_range"] = {figures.slowest, figures.fastest};
  json["updates_per_second"] = figures.updates_a_second;
  json["checks_per_second"] = figures.checks_a_second;
  json["checks_per_check_second"] = figures.sweep_checks_a_second;
  json["tick_seconds"] = {{"median", figures.median_tick}, {"p99", figures.p99_tick}};
  json["phase_seconds"] = work_seconds_object(total.work);
  json["sync_share"] = figures.sync_share;
  json["memory_bytes"] = point.memory_bytes;
  json["copy_bandwidth_share"] = figures.bandwidth_share ? Json(*figures.bandwidth_share) : Json();
  json["gpu_over_cpu"] = figures.over_cpu ? Json(*figures.over_cpu) : Json();
  return json;
}

}  // namespace

std::string sweep_json(const Sweep& sweep) {
  Json json{{"version", program_version()},
            {"protocol", name_of(sweep.protocol)},
            {"threads", sweep.threads},
            {"seed", sweep.seed}};
  for (const Machine& machine : sweep.machines) {
    json["backends"].push_back({{"backend", name_of(machine.backend)},
                                {"device", machine.device},
                                {"copy_bytes_per_second", machine.copy_bytes_a_second}});
  }
  for (const Point& point : sweep.points) json["points"].push_back(point_json(sweep, point));
  json["notes"] = sweep.notes;
  return json.dump(2) + '\n';
}

}  // namespace cbmon
