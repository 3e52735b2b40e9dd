#include "host/auto_pairs/mail.hpp"

#include "host/auto_pairs/encoding.hpp"

namespace cbmon::auto_pairs {
namespace {

/// The kinds of a site's sections, after those of PaneForm.
enum class FromSite : std::uint8_t { report = 2, catch_up, reply };
enum class ToSite : std::uint8_t { recall, changes, first_release, release };

void write(const std::vector<CatchUp>& catch_ups, const Terms& terms, Outbox& out) {
  for (const CatchUp& catch_up : catch_ups)
    put(out.for_node(FromSite::catch_up, catch_up.node), catch_up, terms);
}

/// Its panes have come with the numbers of their ticks in place of their times.
void date(CatchUp& catch_up, Time now, const Terms& terms) {
  for (HeldPane& pane : catch_up.panes) pane.at = terms.pane_time(pane.at, now);
}

}  // namespace

void write(const Reports& reports, const Terms& terms, Outbox& out) {
  // A node's pane may rest on records that its catch-up brings.
  write(reports.catch_ups, terms, out);
  for (const Report& report : reports.reports) put(out.for_node(FromSite::report, report.node), report);
  if (reports.forwarded) write_panes(*reports.forwarded, out);
}

void write(const Orders& orders, const Terms& terms, Outbox& out) {
  for (const std::uint32_t node : orders.recalled) out.for_node(ToSite::recall, node);
  std::vector<bool> has_changes(terms.sites->sites());
  for (const std::uint32_t node : orders.kept) {
    const std::uint32_t site = terms.sites->place_of(node).site;
    if (!has_changes[site]) put(out.for_site(ToSite::changes, site), orders.changes);
    has_changes[site] = true;
  }
  std::vector<bool> has_lists(terms.sites->sites());
  for (const auto& [node, cushion] : orders.released) {
    const std::uint32_t site = terms.sites->place_of(node).site;
    ByteWriter& release = out.for_node(has_lists[site] ? ToSite::release : ToSite::first_release, node);
    release.put(cushion);
    if (!has_lists[site]) put(release, orders.lists);
    has_lists[site] = true;
  }
}

void write(const Replies& replies, const Terms& terms, Outbox& out) {
  for (const Reply& reply : replies.replies) put(out.for_node(FromSite::reply, reply.node), reply);
  write(replies.catch_ups, terms, out);
}

void read(MessageSection& section, const Terms& terms, Orders& orders) {
  const auto kind = section.kind<ToSite>();
  if (kind == ToSite::recall) {
    orders.recalled.push_back(section.get_node());
  } else if (kind == ToSite::changes) {
    orders.changes = get_watch_changes(section.in(), terms);
  } else {
    expect(kind == (orders.released.empty() ? ToSite::first_release : ToSite::release),
           "an order out of turn");
    const std::uint32_t node = section.get_node();
    orders.released.push_back({node, get_credit(section.in())});
    if (kind == ToSite::first_release) orders.lists = get_watch_changes(section.in(), terms);
  }
}

void SiteMail::read(MessageSection& section, Reports& reports) {
  if (section.kind<FromSite>() == FromSite::report) {
    const std::uint32_t node = section.get_node();
    reports.reports.push_back(get_report(section.in(), node, terms_));
  } else if (section.kind<FromSite>() == FromSite::catch_up) {
    reports.catch_ups.push_back(read_catch_up(section));
  } else {
    panes_.read(section);
  }
}

void SiteMail::end_reports(Time at, Reports& reports) {
  reports.forwarded = panes_.take();
  for (CatchUp& catch_up : reports.catch_ups) date(catch_up, at, terms_);
}

void SiteMail::read(MessageSection& section, Time at, std::size_t asked, Replies& replies) {
  if (section.kind<FromSite>() == FromSite::catch_up)
    return date(replies.catch_ups.emplace_back(read_catch_up(section)), at, terms_);
  expect(section.kind<FromSite>() == FromSite::reply && asked != 0, "an answer that was not asked for");
  const std::uint32_t node = section.get_node();
  replies.replies.push_back(get_reply(section.in(), node, asked));
}

CatchUp SiteMail::read_catch_up(MessageSection& section) {
  const std::uint32_t node = section.get_node();
  CatchUp catch_up = get_catch_up(section.in(), node, terms_);
  std::int64_t records = 0;
  for (const HeldPane& pane : catch_up.panes) records += change_of_records(pane.counts);
  panes_.read_late_listings(section.in(), node, records);
  return catch_up;
}

}  // namespace cbmon::auto_pairs
