#include "host/live/whole_files.hpp"

#include "host/input/input_file.hpp"
#include "host/live/signals.hpp"
#include "host/live/tail.hpp"
#include "host/output/wording.hpp"

namespace cbmon {
namespace {

/// Standard input is here only if it comes from a file.
std::string file_behind(const std::string& path) { return path == "-" ? "/dev/stdin" : path; }

}  // namespace

ReaderOptions resuming(const RunOptions& run, std::map<std::string, SavedInput>& places, Time closed) {
  ReaderOptions options = reader_options(run);
  const std::vector<std::string> names = node_names_of(run.inputs, run.reader.lone_node_name);
  for (std::size_t input = 0; input < names.size(); ++input) {
    const SavedInput& saved = places[names[input]];
    options.start_bytes.push_back(has_head(file_behind(run.inputs[input]), saved) ? saved.bytes : 0);
  }
  if (closed == long_ago) return options;
  options.gate = [closed](Time time) {
    return time < closed ? "too late: the saved state has closed the ticks up to " + format_time(closed) : "";
  };
  return options;
}

void note_ends(const RunOptions& run, const ReadSummary& summary, Time latest,
               std::map<std::string, SavedInput>& places) {
  const std::vector<std::string> names = node_names_of(run.inputs, run.reader.lone_node_name);
  std::map<std::string, SavedInput> inputs;
  for (std::size_t input = 0; input < names.size(); ++input) {
    SavedInput& saved = inputs[names[input]] = places[names[input]];
    const InputPlace& end = summary.ends[input];
    saved.bytes = end.bytes;
    if (end.line != InputPlace{}.line) saved.line = end.line;
    note_head(file_behind(run.inputs[input]), saved);
    saved.front.latest = std::max(saved.front.latest, latest);
  }
  places = std::move(inputs);
}

bool monitor_whole_files(Station& station, const std::shared_ptr<const RuleSet>& rules,
                         const RunOptions& run) {
  station.start(rules, false);
  const Time closed = rules->schema.needs_time ? station.engine().closed() : long_ago;
  Reader reader(rules->schema, run.inputs,
                station.saves() ? resuming(run, station.inputs, closed) : reader_options(run));
  Vocabulary vocabulary{{[&](std::uint32_t id) { return reader.node_name(id); }},
                        {[&](std::uint32_t id) { return reader.word(id); }}};
  const bool counted = rules->every.in_records();
  Time latest = long_ago;
  const auto begin = [&] {
    for (const std::string& input : station.announcer().stalled_inputs())
      station.announcer().set_stalled(input, false);
    station.announcer().hold_until(station.engine().last_tick(), false);
  };
  const auto add = [&](const Records& records) {
    if (asked_to_stop()) throw Stopped();
    station.add(records, vocabulary);
    latest = counted ? static_cast<Time>(station.engine().records()) - 1 : records.time.back();
    station.close(counted ? latest + 1 : latest);
    station.publish();
  };
  const auto restart = [&] {
    station.start(rules, false);
    begin();
  };
  try {
    begin();
    reader.read(add, restart);
  } catch (const Stopped&) {
    return false;
  }
  station.summary = reader.summary();
  if (latest != long_ago) station.decide_early(latest);
  note_ends(run, station.summary, counted ? long_ago : latest, station.inputs);
  station.flush();
  station.save();
  return true;
}

}  // namespace cbmon
