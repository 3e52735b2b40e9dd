#include "host/pairs/pane_wire.hpp"

#include <numeric>
#include <utility>

namespace cbmon {

std::uint32_t get_pane(ByteReader& in, std::uint32_t keywords, std::uint32_t node, Records& records) {
  for (;;) {
    get_keywords(in, keywords, records.words);
    if (records.words.size() == records.word_start.back()) return in.get_below(INT32_MAX / 2);
    records.word_start.push_back(static_cast<std::uint32_t>(records.words.size()));
    records.node.push_back(node);
  }
}

void write_panes(const Panes& panes, Outbox& out) {
  for (std::size_t pane = 0; pane < panes.size(); ++pane)
    out.for_node(panes.encoded[pane].form, panes.node[pane]).put_raw(panes.encoded[pane].payload);
}

PaneReader::PaneReader(const PairFeed& feed)
    : index_(feed.index), expander_(feed.index), accumulator_(feed.index.counters()) {
  if (const auto window = feed.record_window()) mirror_.emplace(window->length);
}

void PaneReader::read(MessageSection& section) {
  const auto form = section.kind<PaneForm>();
  expect(form == PaneForm::sum || form == PaneForm::records, "an unknown kind of section");
  const std::uint32_t node = section.get_node();
  ByteReader& in = section.in();
  const std::size_t before = in.rest().size();
  if (!panes_) panes_ = batches_.take();
  if (form == PaneForm::sum) {
    read_sum(in, node);
  } else {
    read_records(in, node);
  }
  panes_->node.push_back(node);
  panes_->start.push_back(panes_->counts.size());
  panes_->bytes.push_back(static_cast<std::uint32_t>(before - in.rest().size()));
}

std::shared_ptr<const Panes> PaneReader::take() { return std::exchange(panes_, nullptr); }

void PaneReader::read_sum(ByteReader& in, std::uint32_t node) {
  std::vector<Count>& counts = panes_->counts;
  const std::size_t first = counts.size();
  get_counts(in, index_.counters(), mirror_ ? Signs::both : Signs::positive, counts);
  if (mirror_) mirror_->take_sum(node, change_of_records(std::span(counts).subspan(first)));
}

void PaneReader::read_records(ByteReader& in, std::uint32_t node) {
  if (mirror_) {
    const auto count = [&](const Keywords& words, std::int32_t sign) {
      index_.view().expand(words.data(), static_cast<std::uint32_t>(words.size()),
                           [&](std::uint32_t counter) { accumulator_.add(counter, sign); });
    };
    mirror_->get_records(
        in, node, [&] { return get_record(in); }, count);
  } else {
    listed_.clear();
    accumulator_.add(records_counter,
                     static_cast<std::int32_t>(get_pane(in, index_.keywords(), node, listed_)));
    places_.resize(listed_.size());
    std::iota(places_.begin(), places_.end(), 0U);
    expander_.expand(listed_, places_, [&](std::uint32_t counter) { accumulator_.add(counter, 1); });
  }
  accumulator_.drain(panes_->counts);
}

void PaneReader::read_late_listings(ByteReader& in, std::uint32_t node, std::int64_t change) {
  if (!mirror_) return;
  std::vector<Keywords> newest;
  std::uint64_t head = in.get();
  for (; head >= 2; head = in.get()) {
    const std::uint32_t leaving = head % 2 != 0 ? in.get_size() : 0;
    for (std::uint64_t i = 0; i < head / 2; ++i) newest.push_back(get_record(in));
    for (std::uint32_t i = 0; i < leaving; ++i) (void)get_record(in);
  }
  if (head == 1) mirror_->take_sum(node, 0);
  mirror_->take_late(node, change, newest);
}

PaneReader::Keywords PaneReader::get_record(ByteReader& in) const {
  Keywords words;
  get_keywords(in, index_.keywords(), words);
  return words;
}

}  // namespace cbmon
