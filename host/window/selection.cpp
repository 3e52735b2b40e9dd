#include "host/window/selection.hpp"

#include <numeric>

namespace cbmon {

void Selection::keep_keywords(const std::vector<std::uint32_t>& keywords) {
  new_id_.emplace(keywords.empty() ? 0 : keywords.back() + 1, dropped);
  for (std::uint32_t id = 0; id < keywords.size(); ++id) (*new_id_)[keywords[id]] = id;
}

void Selection::drop_keywords(const std::vector<std::uint32_t>& keywords) {
  if (keywords.empty()) return;
  keeps_later_ids_ = true;
  new_id_.emplace(keywords.back() + 1);
  std::iota(new_id_->begin(), new_id_->end(), 0U);
  for (const std::uint32_t keyword : keywords) (*new_id_)[keyword] = dropped;
}

std::shared_ptr<const Records> Selection::apply(const std::shared_ptr<const Records>& all) {
  if (!where_ && !new_id_) return all;
  const std::shared_ptr<Records> selected = batches_.take();
  for (std::size_t first = 0; first < all->size();) {
    std::size_t last = where_ ? first : all->size();
    while (last < all->size() && all->passed(last, *where_)) ++last;
    if (last != first) selected->append(*all, first, last);
    first = last + 1;
  }
  if (new_id_) renumber(*selected);
  return selected;
}

void Selection::renumber(Records& records) const {
  const std::vector<std::uint32_t>& new_id = *new_id_;
  std::uint32_t read = 0;
  std::uint32_t kept = 0;
  for (std::size_t record = 1; record <= records.size(); ++record) {
    for (; read < records.word_start[record]; ++read) {
      const std::uint32_t word = records.words[read];
      const std::uint32_t id = word < new_id.size() ? new_id[word] : keeps_later_ids_ ? word : dropped;
      records.words[kept] = id;
      kept += id != dropped ? 1 : 0;
    }
    records.word_start[record] = kept;
  }
  records.words.resize(kept);
}

}  // namespace cbmon
