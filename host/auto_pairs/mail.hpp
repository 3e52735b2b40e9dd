#pragma once

// The messages of `auto` between a site and a coordinator that is apart.

#include <vector>

#include "host/auto_pairs/messages.hpp"
#include "host/pairs/pane_wire.hpp"

namespace cbmon::auto_pairs {

void write(const Reports& reports, const Terms& terms, Outbox& out);
/// A site gets the changes once for all its kept nodes, and the lists once for all its released ones.
void write(const Orders& orders, const Terms& terms, Outbox& out);
void write(const Replies& replies, const Terms& terms, Outbox& out);

/// Reads a section at a site. It leaves Orders::kept alone: those are all that withhold and are not recalled.
void read(MessageSection& section, const Terms& terms, Orders& orders);

/// Reads the sites' sections at the coordinator.
class SiteMail {
 public:
  explicit SiteMail(const Terms& terms) : terms_(terms), panes_(terms.feed) {}

  void read(MessageSection& section, Reports& reports);
  /// Completes the reports of the tick `at`.
  void end_reports(Time at, Reports& reports);
  /// A reply has `asked` counts.
  void read(MessageSection& section, Time at, std::size_t asked, Replies& replies);

 private:
  CatchUp read_catch_up(MessageSection& section);

  const Terms& terms_;
  PaneReader panes_;
};

}  // namespace cbmon::auto_pairs
