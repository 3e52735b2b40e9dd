#pragma once

// The two halves of the convex-bound protocols for numeric rules. SyncGroup and FgmGroup document their
// interfaces. Each condition has a reference of its own, and so sums of its own.

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "host/numeric/drifts.hpp"
#include "host/numeric/feed.hpp"
#include "host/window/window.hpp"
#include "kernels/cell.hpp"

namespace cbmon::numeric {

/// The conditions of one view of a feed.
struct Plan {
  Plan(std::shared_ptr<const Feed> whole, const Feed::View& view);

  std::shared_ptr<const Feed> feed;
  Extent window;
  std::shared_ptr<const std::vector<Ensemble>> conditions;  ///< of one rule each
};

/// A drift, and its size in a message.
struct Drift {
  Tally tally;
  std::uint64_t bytes = 0;
};

class Sites {
 public:
  Sites(Run& run, const Plan& plan);

  std::uint64_t apply(const Tick& tick);
  /// A condition without a zone is violated by any change.
  std::uint64_t check(std::vector<Cell>& violations);

  [[nodiscard]] std::span<const std::uint32_t> changed_nodes() const { return movement_.nodes(); }
  void values(std::span<const Cell> cells, std::vector<double>& values);

  void read_drifts(std::span<const Cell> cells, std::vector<Drift>& drifts);
  void write_drifts(std::span<const Cell> cells, std::span<const Drift> drifts);
  [[nodiscard]] static std::uint64_t drift_bytes(const Drift& drift) { return drift.bytes; }

  /// A node answers with its drifts, which then are 0.
  void poll(std::span<const std::uint32_t> conditions, std::vector<Tally>& totals, Traffic& traffic);
  [[nodiscard]] static std::uint64_t reference_bytes(
      std::span<const std::shared_ptr<const Charter>> charters);
  void install(std::span<const std::uint32_t> conditions,
               std::span<const std::shared_ptr<const Charter>> charters);

  [[nodiscard]] Time next_event() const { return window_.next_event(); }

 protected:
  [[nodiscard]] const Ensemble& ensemble_of(std::uint32_t condition) const {
    return (*plan_.conditions)[condition];
  }
  [[nodiscard]] Drifts& drifts_of(std::uint32_t condition) { return drifts_[condition]; }
  std::uint64_t check_zone(std::uint32_t condition, std::vector<Cell>& violations);

 private:
  void find_phi(std::uint32_t condition, std::span<const std::uint32_t> nodes);

  Plan plan_;
  Selection selection_;
  std::shared_ptr<const Records> selected_;
  Window window_;
  Movement movement_;
  std::vector<Tallier> talliers_;
  std::vector<Drifts> drifts_;
  std::vector<bool> has_zone_;
  std::vector<double> phi_;
  std::vector<Tally> read_;
};

class Judge {
 public:
  using Drift = numeric::Drift;
  using DriftSum = Tally;
  using Totals = Tally;
  using Reference = std::shared_ptr<const Charter>;  ///< null where there is no zone

  Judge(Run& run, const Plan& plan);

  [[nodiscard]] std::size_t conditions() const { return conditions_.size(); }
  void append_due(const Tick& tick, std::vector<std::uint32_t>& conditions) const;
  [[nodiscard]] Time next_event() const;

  /// `news` is the sum of the drifts.
  bool decide(std::uint32_t condition, const Tick& tick, std::uint32_t nodes, const Tally& news,
              Reference& charter);

  static void add(Tally& sum, const Drift& drift) { sum += drift.tally; }
  bool share_out(std::uint32_t condition, const Tally& sum, std::size_t count,
                 std::vector<Drift>& shares) const;

 private:
  struct Condition {
    Pool pool;
    Alerts alerts;
    Reference charter;
  };

  Plan plan_;
  std::vector<Condition> conditions_;
};

}  // namespace cbmon::numeric
