#include "host/auto_pairs/encoding.hpp"

namespace cbmon::auto_pairs {
namespace {

/// Above every slot, and the size of every change of one.
constexpr std::uint32_t slot_limit = 1U << 30;

void get_slot_changes(ByteReader& in, std::uint64_t count, std::vector<Count>& changes) {
  for (std::uint32_t next = 0; count != 0; --count) {
    const std::uint64_t word = in.get();
    const std::uint32_t slot = next + ByteReader::below(word / 8, slot_limit - next);
    const std::uint64_t code = word % 8 + (word % 8 == change_follows ? in.get_below(2 * slot_limit) : 0);
    const auto magnitude = static_cast<std::int32_t>(code / 2 + 1);
    changes.push_back({slot, code % 2 == 0 ? magnitude : -magnitude});
    next = slot + 1;
  }
}

Watch get_watch(ByteReader& in, std::uint64_t kind) {
  if (kind != 3) return {static_cast<Watch::Kind>(kind)};
  const std::uint32_t gauge = in.get_below(4 * ratio_codes);
  return {Watch::Kind::bounded, (gauge & 1) != 0, (gauge & 2) != 0, gauge / 4};
}

}  // namespace

std::uint64_t get_credit(ByteReader& in) {
  const std::uint64_t bytes = in.get();
  expect(bytes < std::uint64_t{1} << 48, "a credit is out of range");
  return bytes;
}

Report get_report(ByteReader& in, std::uint32_t node, const Terms& terms) {
  Report report{node, 0, std::vector<std::vector<Count>>(terms.feed.views.size())};
  const std::uint64_t head = in.get();
  for (std::size_t view = 0; view < report.changes.size(); ++view)
    get_slot_changes(in, view == 0 ? head / 2 : in.get(), report.changes[view]);
  if (head % 2 != 0) report.remitted = get_credit(in);
  return report;
}

std::vector<WatchChanges> get_watch_changes(ByteReader& in, const Terms& terms) {
  std::vector<WatchChanges> views(terms.feed.views.size());
  for (WatchChanges& changes : views) {
    std::uint32_t next = 0;
    for (std::uint32_t left = in.get_size(); left != 0; --left) {
      const std::uint64_t word = in.get();
      const std::uint32_t slot = next + ByteReader::below(word / 4, slot_limit - next);
      changes.push_back({slot, get_watch(in, word % 4)});
      next = slot + 1;
    }
  }
  return views;
}

Reply get_reply(ByteReader& in, std::uint32_t node, std::size_t counts) {
  Reply reply{node, {}};
  while (reply.counts.size() < counts) reply.counts.push_back(in.get_below(max_withheld_records + 1));
  return reply;
}

CatchUp get_catch_up(ByteReader& in, std::uint32_t node, const Terms& terms) {
  CatchUp catch_up;
  catch_up.node = node;
  while (const std::uint64_t number = in.get()) {
    expect(number <= terms.pane_numbers(), "a pane from outside the window");
    HeldPane& pane = catch_up.panes.emplace_back(HeldPane{static_cast<Time>(number), {}});
    get_packed_counts(in, terms.feed.index.counters(), terms.in_records ? Signs::both : Signs::positive,
                      pane.counts);
  }
  catch_up.remitted = get_credit(in);
  return catch_up;
}

}  // namespace cbmon::auto_pairs
