#include "host/run/kept_input.hpp"

#include <algorithm>

#include "host/core/stopwatch.hpp"

namespace cbmon {

KeptInput::KeptInput(const Schema& schema, const std::vector<std::string>& paths, ReaderOptions options)
    : reader_(schema, paths, with_own_progress(std::move(options))) {}

ReaderOptions KeptInput::with_own_progress(ReaderOptions options) {
  options.progress = [this](std::uint64_t done, std::uint64_t total) {
    if (progress_) progress_(done, total);
  };
  return options;
}

void KeptInput::read(const Reader::Sink& sink, const std::function<void()>& restart) {
  if (complete_) return replay(sink);
  const auto keep_and_pass = [&](const Records& records) {
    keep(records);
    sink(records);
  };
  const auto start_again = [&] {
    file_ = {};
    restart();
  };
  first_reading_seconds_ = seconds_of([&] { reader_.read(keep_and_pass, start_again); });
  complete_ = true;
}

void KeptInput::keep(const Records& records) {
  file_.append(records);
  if (!records.words.empty()) word_limit_ = std::max(word_limit_, std::ranges::max(records.words) + 1);
}

void KeptInput::keep_only_words(const std::function<bool(std::string_view)>& wanted) {
  wanted_.resize(word_limit_);
  for (std::uint32_t id = 0; id < word_limit_; ++id) wanted_[id] = wanted(word(id));
}

void KeptInput::drop_unwanted_words(Records& records) const {
  std::uint32_t read = 0;
  std::uint32_t kept = 0;
  for (std::uint32_t& end : records.word_start) {
    for (; read < end; ++read) {
      if (wanted_[records.words[read]]) records.words[kept++] = records.words[read];
    }
    end = kept;
  }
  records.words.resize(kept);
}

void KeptInput::replay(const Reader::Sink& sink) const {
  Records block;
  for (std::int64_t position = 0; position < file_.end();) {
    file_.read(position, block);
    if (!wanted_.empty()) drop_unwanted_words(block);
    sink(block);
    if (progress_) progress_(position, file_.end());
  }
}

}  // namespace cbmon
