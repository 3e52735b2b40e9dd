#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "host/input/reader.hpp"
#include "host/input/record_file.hpp"

namespace cbmon {

/// A Reader that can be read again, even from a pipe. It keeps the parsed records in a temporary file.
class KeptInput {
 public:
  using Progress = decltype(ReaderOptions::progress);

  /// Throws as a Reader does. The options' `progress` is not used.
  KeptInput(const Schema& schema, const std::vector<std::string>& paths, ReaderOptions options);

  /// Who is told of the progress of the readings that follow; it may be empty.
  void set_progress(Progress progress) { progress_ = std::move(progress); }

  /// As Reader::read. Only the first reading parses, and only it can restart.
  void read(
      const Reader::Sink& sink, const std::function<void()>& restart = [] {});

  /// After the first reading: has later ones leave out the words that are not `wanted`.
  void keep_only_words(const std::function<bool(std::string_view)>& wanted);

  [[nodiscard]] const ReadSummary& summary() const { return reader_.summary(); }
  /// As Reader::word.
  [[nodiscard]] std::string_view word(std::uint32_t id) const { return reader_.word(id); }
  /// The ids of the words that have been read are below this.
  [[nodiscard]] std::uint32_t word_limit() const { return word_limit_; }
  /// How long the first reading took, once it has ended.
  [[nodiscard]] double first_reading_seconds() const { return first_reading_seconds_; }

 private:
  ReaderOptions with_own_progress(ReaderOptions options);
  void keep(const Records& records);
  void drop_unwanted_words(Records& records) const;
  void replay(const Reader::Sink& sink) const;

  Progress progress_;
  Reader reader_;
  RecordFile file_;
  bool complete_ = false;
  std::uint32_t word_limit_ = 0;
  std::vector<bool> wanted_;  ///< by id; empty if all words are
  double first_reading_seconds_ = 0;
};

}  // namespace cbmon
