#include "host/output/preview.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "host/output/wording.hpp"

namespace cbmon {
namespace {

constexpr std::size_t most_items = 20;

std::string entry(std::string_view label, std::vector<std::string> items) {
  if (items.size() > most_items) {
    items[most_items] = fmt::format("and {} more", items.size() - most_items);
    items.resize(most_items + 1);
  }
  return fmt::format("    {:<10}{}\n", label,
                     items.empty() ? "(none)" : printable(fmt::to_string(fmt::join(items, ", "))));
}

std::string describe_record(const RuleSet& rules, const Reader& reader, const Records& records,
                            std::size_t record) {
  const Schema& schema = rules.schema;
  std::string text;
  if (schema.needs_time) text += entry("time", {format_time(records.time[record])});
  text += entry("node", {std::string(reader.node_name(records.node[record]))});

  std::vector<std::string> numbers;
  for (const double value : records.values_of(record)) {
    const std::string& field = schema.numbers[numbers.size()];
    numbers.push_back(std::isnan(value) ? field + " is missing" : fmt::format("{} = {}", field, value));
  }
  if (!numbers.empty()) text += entry("numbers", numbers);

  std::vector<std::string> words;
  for (const std::uint32_t id : records.words_of(record)) words.emplace_back(reader.word(id));
  if (schema.every_word || !schema.keywords.empty()) text += entry("keywords", words);

  std::vector<std::string> verdicts;
  for (const Rule& rule : rules.rules) {
    if (!rule.where) continue;
    verdicts.push_back(
        fmt::format("{} for {}", records.passed(record, *rule.where) ? "holds" : "fails", rule.name));
  }
  if (!verdicts.empty()) text += entry("where", verdicts);
  return text;
}

}  // namespace

Preview preview_input(const RuleSet& rules, const std::vector<std::string>& inputs, std::uint64_t count) {
  ReaderOptions options;
  options.preview_records = count;
  Reader reader(rules.schema, inputs, options);
  Preview preview;
  std::uint64_t shown = 0;
  const auto show = [&](const Records& records) {
    for (std::size_t record = 0; record < records.size(); ++record) {
      preview.text += fmt::format("Record {}\n{}", ++shown, describe_record(rules, reader, records, record));
    }
  };
  reader.read(show, [] {});  // a preview is in input order, and so never restarts
  preview.input = reader.summary();
  return preview;
}

}  // namespace cbmon
