#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "host/input/reader.hpp"

namespace cbmon {

using Strings = std::vector<std::string>;

/// What a Reader gave.
struct Reading {
  Records records;
  /// Each record as "SECONDS NODE", then its words, its numbers and a + or - for each test.
  Strings rows;
  Strings rejects;  ///< the first, each as "LINE: CAUSE"
  ReadSummary summary;
  int restarts = 0;
};

Reading read_files(const Schema& schema, const Strings& paths, const ReaderOptions& options = {});

/// Reads `content` as the file "input", and expects the same of it in the smallest chunks.
Reading read_text(const Schema& schema, std::string_view content);

/// The message of the UsageError that reading `content` gives; empty if it gives none.
std::string refusal_of(const Schema& schema, std::string_view content);

/// A schema of a time, a node and these.
Schema schema_of(Strings keywords, Strings numbers = {});

}  // namespace cbmon
