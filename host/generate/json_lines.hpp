#pragma once

#include <cstdio>
#include <string>

#include "host/generate/generator.hpp"

namespace cbmon {

/// Writes the rest of a generator's stream as JSON Lines with the fields time, node and text.
void write_json_lines(Generator& generator, const Corpus& corpus, std::FILE* stream);

/// The planted bursts, a JSON line each: the words, and the first and last record and their times.
[[nodiscard]] std::string list_bursts(const Generator& generator, const Corpus& corpus);

}  // namespace cbmon
