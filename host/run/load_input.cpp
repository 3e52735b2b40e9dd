#include "host/run/load_input.hpp"

namespace cbmon {

LoadedInput load_input(const RuleSet& rules, const std::vector<std::string>& paths, bool ignore_node) {
  ReaderOptions options;
  options.ignore_node = ignore_node;
  const auto reader = std::make_shared<Reader>(rules.schema, paths, options);
  LoadedInput input;
  reader->read([&](const Records& records) { input.batches.push_back(records); },
               [&] { input.batches.clear(); });
  input.summary = reader->summary();
  input.spelling = [reader](std::uint32_t word) { return reader->word(word); };
  return input;
}

}  // namespace cbmon
