#include "host/rules/schema_builder.hpp"

#include <algorithm>

#include "cbmon/error.hpp"
#include "host/rules/mistake.hpp"
#include "host/text/keyword.hpp"

namespace cbmon {
namespace {

std::uint32_t intern(const std::string& name, std::vector<std::string>& names,
                     std::unordered_map<std::string, std::uint32_t>& ids) {
  const auto [entry, is_new] = ids.try_emplace(name, static_cast<std::uint32_t>(names.size()));
  if (is_new) names.push_back(name);
  return entry->second;
}

}  // namespace

std::uint32_t SchemaBuilder::keyword(std::string_view spelling) {
  try {
    return intern(normalize_keyword(spelling), schema_.keywords, keyword_ids_);
  } catch (const UsageError& error) {
    throw Mistake(error.what());
  }
}

std::uint32_t SchemaBuilder::number(const std::string& field) {
  return intern(field, schema_.numbers, number_ids_);
}

std::uint32_t SchemaBuilder::test(const RecordTest& test) {
  const auto index =
      static_cast<std::uint32_t>(std::ranges::find(schema_.tests, test) - schema_.tests.begin());
  if (index == schema_.tests.size()) schema_.tests.push_back(test);
  return index;
}

}  // namespace cbmon
