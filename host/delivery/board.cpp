#include "host/delivery/board.hpp"

namespace cbmon {

void Board::post(const std::string& key, Posting posting) {
  const std::lock_guard lock(mutex_);
  if (posting.ended && keep_ended_ == 0) {
    entries_.erase(key);
  } else {
    entries_[key] = {std::make_shared<const Posting>(std::move(posting)), ++revision_};
  }
}

Board::View Board::since(std::uint64_t revision) {
  const Time oldest = time_now() - keep_ended_;
  const std::lock_guard lock(mutex_);
  View view{{}, revision_};
  if (revision == revision_) return view;
  std::erase_if(entries_,
                [&](const auto& entry) { return entry.second.posting->ended.value_or(oldest) < oldest; });
  for (const auto& [key, entry] : entries_) {
    if (entry.revision > revision) view.postings.push_back(entry.posting);
  }
  return view;
}

}  // namespace cbmon
