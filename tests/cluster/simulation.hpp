#pragma once

#include <deque>
#include <memory>
#include <string>
#include <vector>

#include "host/cluster/coordinator_peer.hpp"
#include "host/cluster/site_peer.hpp"
#include "tests/cluster/network.hpp"
#include "tests/support/pair_streams.hpp"

namespace cbmon::testing {

/// What the processes of a simulation share.
struct World {
  explicit World(std::uint32_t seed) : luck(seed), network(luck) {}

  Luck luck;
  Network network;
  Time now = 0;
  std::uint32_t incarnations = 0;
};

/// A program that can be killed, and started again from what it last saved. It exits once it has finished.
class Process {
 public:
  explicit Process(World& world) : world_(world) {}
  virtual ~Process() = default;
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  /// Kills it, if it runs, and starts it at this time.
  void start_at(Time time);
  void kill() { start_at(never); }
  /// For one that has been changed from outside.
  void wake() { due_ = world_.now; }
  void take_turn();
  void offer(const Packet& packet);

  [[nodiscard]] Time due() const { return due_; }
  [[nodiscard]] bool running() const { return running_; }
  [[nodiscard]] bool exited() const { return exited_; }

  /// Its state is saved at about this interval, or `never`.
  Time saves_every = never;

 protected:
  virtual void start(std::uint32_t incarnation) = 0;
  /// Returns whether the packet was for it.
  virtual bool receive(const Packet& packet) = 0;
  /// Returns when it has more to do.
  virtual Time work() = 0;
  virtual void save() = 0;
  [[nodiscard]] virtual bool finished() const = 0;

  World& world_;

 private:
  bool running_ = false;
  bool exited_ = false;
  Time due_ = 0;
  Time save_at_ = 0;
};

/// A site whose input is in time order. Node n is named "n".
class SiteProcess final : public Process {
 public:
  SiteProcess(World& world, const RuleSet& rules, std::string name, Records records);

  SiteOptions options;
  Records input;
  Spelling spelling;                 ///< of the input's words
  std::size_t available = SIZE_MAX;  ///< records; the input ends only once all are
  Time read_pause = millisecond;     ///< the longest between two reads
  std::int64_t largest_read = 100;

  // On disk.
  Progress progress;
  History history;
  std::size_t saved_place = 0;

  std::unique_ptr<SitePeer> peer;  ///< the latest, also after it has died
  std::size_t place = 0;           ///< in the input

 private:
  void start(std::uint32_t incarnation) override;
  bool receive(const Packet& packet) override;
  Time work() override;
  void save() override;
  [[nodiscard]] bool finished() const override { return peer->finished(); }
  [[nodiscard]] bool can_read() const;
  void read();

  const RuleSet& rules_;
  std::string node_name_;
  Time read_at_ = 0;
  Vocabulary vocabulary_;
};

class CoordinatorProcess final : public Process {
 public:
  CoordinatorProcess(World& world, const RuleSet& rules) : Process(world), rules_(rules) {}

  void save() override;

  CoordinatorOptions options;
  bool loses_saves = false;  ///< a planted fault: nothing reaches the disk but the alerts
  SavedCoordinator disk;
  std::unique_ptr<CoordinatorPeer> peer;  ///< the latest, also after it has died

  /// Lines of `line_of`. Those since the last save are forgotten at a restart, if it saves.
  std::vector<std::string> alerts;
  std::vector<std::string> forgotten_alerts;
  std::vector<std::string> notices;
  std::vector<std::pair<std::string, Time>> incomplete;

 private:
  void start(std::uint32_t incarnation) override;
  bool receive(const Packet& packet) override;
  Time work() override;
  [[nodiscard]] bool finished() const override { return peer->finished(); }

  const RuleSet& rules_;
  std::size_t saved_alerts_ = 0;
};

/// Sites, coordinators and a network in one thread, on a clock of their own. The seed decides all.
class Simulation {
 public:
  /// Rules must outlive it.
  Simulation(const RuleSet& rules, std::uint32_t seed) : world(seed), rules_(rules) {}

  // They start at once, unless told otherwise. The default rules are the simulation's.
  SiteProcess& add_site(const std::string& name, Records records, const RuleSet* rules = nullptr);
  CoordinatorProcess& add_coordinator(std::vector<std::string> expected,
                                      Protocol protocol = Protocol::automatic);
  /// Adds the sites of `site_name`, with node n at site n % count, and returns their names.
  std::vector<std::string> add_sites(const Records& records, std::uint32_t count);

  /// Returns whether `done` came true within this time. It is asked after each event.
  bool run_until(const std::function<bool()>& done, Time limit = 3600 * second);
  void run_for(Time duration);
  /// Returns whether all processes have exited.
  bool run_to_end();

  World world;
  std::deque<SiteProcess> sites;
  std::deque<CoordinatorProcess> coordinators;
  std::vector<Process*> processes;

 private:
  const RuleSet& rules_;
};

std::string site_name(std::uint32_t site);

/// The records for which `keep(record)` holds.
Records records_where(const Records& records, const std::function<bool(std::size_t)>& keep);

}  // namespace cbmon::testing
