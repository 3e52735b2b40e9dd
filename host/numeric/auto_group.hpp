#pragma once

#include <memory>
#include <optional>

#include "host/numeric/forward_group.hpp"
#include "host/numeric/quiet_nodes.hpp"
#include "host/numeric/spells.hpp"

namespace cbmon::numeric {

/// `auto` for one feed: `forward`, with spells of silence while all its conditions are clear of their levels.
///
/// Joined, the relay also takes the sums of the messages that are withheld. It is not looked at until they
/// have been caught up on, and then holds just what a Receiver would have given it.
class AutoGroup final : public ForwardGroup {
 public:
  AutoGroup(Run& run, std::shared_ptr<const Feed> feed);

  void observe(const Tick& tick) override;
  bool coordinate(const Tick& tick) override;
  void answer() override;
  [[nodiscard]] Time next_event() const override;

  void write(Outbox& out) override;
  void read(MessageSection& section) override;
  [[nodiscard]] bool awaits_answers() const override { return spells_->calling(); }

 private:
  std::optional<QuietNodes> nodes_;
  std::optional<Spells> spells_;
  std::optional<SpellOrder> order_;  // on its way
  Charters received_;                // at a site
};

}  // namespace cbmon::numeric
