#include "tests/cluster/simulation.hpp"

#include <algorithm>

#include "tests/support/outcome.hpp"

namespace cbmon::testing {

void Process::start_at(Time time) {
  running_ = exited_ = false;
  due_ = time;
}

void Process::take_turn() {
  if (!std::exchange(running_, true)) {
    start(++world_.incarnations * 0x9E3779B1);  // distinct, and in no order
    save_at_ = after(world_.now, saves_every);
  }
  const bool saves = saves_every != never;
  if (world_.now >= save_at_) {
    save();
    save_at_ = world_.now + 1 + world_.luck.below(2 * saves_every);
  }
  due_ = std::min(work(), save_at_);
  if (!finished()) return;
  if (saves) save();
  kill();
  exited_ = true;
}

void Process::offer(const Packet& packet) {
  if (running_ && receive(packet)) take_turn();
}

SiteProcess::SiteProcess(World& world, const RuleSet& rules, std::string name, Records records)
    : Process(world), input(std::move(records)), rules_(rules) {
  options.name = std::move(name);
  options.engine.backend = Backend::cpu;
  spelling = [&rules](std::uint32_t word) -> std::string_view { return rules.schema.keywords.at(word); };
}

void SiteProcess::start(std::uint32_t incarnation) {
  options.link.incarnation = incarnation;
  peer = std::make_unique<SitePeer>(
      rules_, options, progress, history, [this](std::uint32_t shard, ByteSpan bytes) {
        world_.network.send({true, options.name, shard, {bytes.begin(), bytes.end()}}, world_.now);
      });
  place = saved_place;
  vocabulary_ = {
      {[this](std::uint32_t node) -> std::string_view { return node_name_ = std::to_string(node); }},
      {spelling}};
}

bool SiteProcess::receive(const Packet& packet) {
  if (packet.upward || packet.site != options.name) return false;
  peer->receive(packet.shard, packet.bytes, world_.now);
  return true;
}

Time SiteProcess::work() {
  if (world_.now >= read_at_ && can_read()) read();
  const Time due = peer->poll(world_.now);
  return can_read() ? std::min(due, std::max(read_at_, world_.now)) : due;
}

bool SiteProcess::can_read() const { return peer->wants_input() && place < available; }

void SiteProcess::read() {
  read_at_ = world_.now + world_.luck.below(read_pause + 1);
  if (place == input.size()) return peer->end();
  const std::size_t end = std::min(
      {input.size(), available, place + 1 + static_cast<std::size_t>(world_.luck.below(largest_read))});
  Records piece;
  piece.append(input, std::exchange(place, end), end);
  peer->add(std::move(piece), vocabulary_);
  peer->close(input.time[end - 1]);
}

void SiteProcess::save() {
  progress = peer->progress();
  history = peer->history();
  saved_place = place;
  peer->saved();
}

void CoordinatorProcess::start(std::uint32_t incarnation) {
  options.link.incarnation = incarnation;
  options.saves = saves_every != never;
  if (options.saves) {
    forgotten_alerts.insert(forgotten_alerts.end(),
                            alerts.begin() + static_cast<std::ptrdiff_t>(saved_alerts_), alerts.end());
    alerts.resize(saved_alerts_);
  }
  const auto send = [this](const std::string& site, ByteSpan bytes) {
    world_.network.send({false, site, options.engine.shard.index, {bytes.begin(), bytes.end()}}, world_.now);
  };
  CoordinatorPeer::Outputs outputs{
      send, [this](const Alert& alert) { alerts.push_back(line_of(alert)); },
      [this](const std::string& text) { notices.push_back(text); },
      [this](const std::string& site, Time until) { incomplete.emplace_back(site, until); }};
  peer = std::make_unique<CoordinatorPeer>(rules_, options, disk, std::move(outputs), world_.now);
}

bool CoordinatorProcess::receive(const Packet& packet) {
  if (!packet.upward || packet.shard != options.engine.shard.index) return false;
  peer->receive(packet.site, packet.bytes, world_.now);
  return true;
}

Time CoordinatorProcess::work() { return peer->poll(world_.now); }

void CoordinatorProcess::save() {
  const SavedCoordinator state = peer->state();
  if (!loses_saves) disk = state;
  saved_alerts_ = alerts.size();
  peer->saved(state, world_.now);
}

SiteProcess& Simulation::add_site(const std::string& name, Records records, const RuleSet* rules) {
  processes.push_back(
      &sites.emplace_back(world, rules != nullptr ? *rules : rules_, name, std::move(records)));
  sites.back().wake();
  return sites.back();
}

CoordinatorProcess& Simulation::add_coordinator(std::vector<std::string> expected, Protocol protocol) {
  CoordinatorProcess& coordinator = coordinators.emplace_back(world, rules_);
  coordinator.options.sites = std::move(expected);
  coordinator.options.engine = {Backend::cpu, protocol};
  coordinator.wake();
  processes.push_back(&coordinator);
  return coordinator;
}

std::vector<std::string> Simulation::add_sites(const Records& records, std::uint32_t count) {
  std::vector<std::string> names;
  for (std::uint32_t site = 0; site < count; ++site) {
    names.push_back(site_name(site));
    add_site(names.back(), records_where(records, [&](std::size_t record) {
               return records.node[record] % count == site;
             }));
  }
  return names;
}

bool Simulation::run_until(const std::function<bool()>& done, Time limit) {
  const Time end = world.now + limit;
  while (!done()) {
    Process& first = **std::ranges::min_element(processes, {}, &Process::due);
    const Time next = std::min(first.due(), world.network.due());
    world.now = std::clamp(next, world.now, end);
    if (next > end) return false;
    if (first.due() == next) {
      first.take_turn();
      continue;
    }
    const Packet packet = world.network.take();
    for (Process* process : processes) process->offer(packet);
  }
  return true;
}

void Simulation::run_for(Time duration) {
  run_until([] { return false; }, duration);
}

bool Simulation::run_to_end() {
  return run_until([this] { return std::ranges::all_of(processes, &Process::exited); });
}

std::string site_name(std::uint32_t site) { return "site" + std::to_string(site); }

Records records_where(const Records& records, const std::function<bool(std::size_t)>& keep) {
  Records kept;
  for (std::size_t record = 0; record < records.size(); ++record) {
    if (keep(record)) kept.append(records, record, record + 1);
  }
  return kept;
}

}  // namespace cbmon::testing
