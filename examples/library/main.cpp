#include <cbmon/cbmon.hpp>
#include <iostream>

int main() {
  using namespace std::chrono;
  const auto rules = cbmon::Rules::parse(R"(
    window: 1h
    every: 10m
    rules:
      - alert: DiskTimeouts
        expr: correlation("disk", "timeout") > 0.5)");
  cbmon::Monitor monitor(rules, [&](const cbmon::Alert& alert) { std::cout << rules.json(alert) << '\n'; });

  cbmon::RecordBatch batch;
  for (int minute = 0; minute < 30; ++minute) {
    const auto time = sys_days(2026y / March / 1) + minutes(minute);
    batch.add(time, "east", minute % 2 == 0 ? "Timeout on disk 3" : "all is well");
    batch.add(time, "west", "all is well");
  }
  monitor.push(batch);
  monitor.finish();
  std::cout << monitor.counts().bytes << " bytes were sent\n";
}
