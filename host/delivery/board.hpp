#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "host/core/clock.hpp"

namespace cbmon {

/// An alert that is firing, or was lately.
struct Posting {
  std::string line;  ///< of JSON, that announced it
  Time started = 0;  ///< by the machine's clock, as is `ended`
  std::optional<Time> ended;
};

/// The alerts as the engine's thread last left them, for other threads to read.
class Board {
 public:
  struct View {
    std::vector<std::shared_ptr<const Posting>> postings;
    std::uint64_t revision = 0;
  };

  /// `keep_ended` is how long a resolved alert stays.
  explicit Board(Time keep_ended) : keep_ended_(keep_ended) {}

  /// Replaces the alert that has this key.
  void post(const std::string& key, Posting posting);
  /// The alerts that were posted after a revision; 0 gives all.
  [[nodiscard]] View since(std::uint64_t revision);

 private:
  struct Entry {
    std::shared_ptr<const Posting> posting;
    std::uint64_t revision = 0;
  };

  Time keep_ended_;
  std::mutex mutex_;
  std::map<std::string, Entry> entries_;
  std::uint64_t revision_ = 0;
};

}  // namespace cbmon
