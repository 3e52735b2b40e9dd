#include "host/input/fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "host/input/strings.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

bool contains(const std::vector<std::size_t>& fields, std::size_t field) {
  return std::ranges::find(fields, field) != fields.end();
}

}  // namespace

Fields::Fields(const Schema& schema, bool ignore_node) {
  if (schema.needs_time) {
    for (const std::string& name : schema.time_fields) time.push_back(require(name));
  }
  // Without the usual node field, the file is the node. A field that the user chose has to exist.
  const bool node_is_optional = ignore_node || schema.node_field == Schema{}.node_field;
  node = node_is_optional ? add(schema.node_field) : require(schema.node_field);
  if (schema.every_word || !schema.keywords.empty()) {
    for (const std::string& name : schema.text_fields) text.push_back(require(name));
  }
  for (const std::string& name : schema.numbers) numbers.push_back(require(name));
  for (const RecordTest& test : schema.tests) require_tested(test);
}

std::size_t Fields::index_of(const std::string& name) const {
  return std::ranges::find(names, name) - names.begin();
}

std::size_t Fields::add(const std::string& name) {
  const std::size_t field = index_of(name);
  if (field == names.size()) names.push_back(name);
  return field;
}

std::size_t Fields::require(const std::string& name) {
  const std::size_t field = add(name);
  if (!contains(required, field)) required.push_back(field);
  return field;
}

void Fields::require_tested(const RecordTest& test) {
  if (!test.field.empty() && test.field != names[node]) require(test.field);
  if (!test.field.empty() && std::holds_alternative<double>(test.literal)) {
    const std::size_t field = index_of(test.field);
    if (!contains(numbers, field) && !contains(compared, field)) compared.push_back(field);
  }
  for (const RecordTest& part : test.parts) require_tested(part);
}

std::string_view time_text(const std::vector<FieldText>& cells, const Fields& fields, std::string& joined) {
  if (fields.time.size() == 1) return trim(cells[fields.time[0]].text);
  joined.clear();
  for (const std::size_t field : fields.time) {
    const std::string_view part = trim(cells[field].text);
    if (part.empty()) return {};  // the rest would be read as another time
    joined.append(part) += ' ';
  }
  return trim(joined);
}

std::string missing_field_message(const Fields& fields, std::size_t field, std::string_view input,
                                  const std::vector<std::string>& found) {
  constexpr std::size_t max_listed = 100;
  std::string list;
  for (std::size_t i = 0; i < std::min(found.size(), max_listed); ++i) {
    list += (i == 0 ? "" : ", ") + excerpt(found[i]);
  }
  if (found.size() > max_listed) list += ", ...";

  const char* role = contains(fields.time, field)   ? "time"
                     : contains(fields.text, field) ? "text"
                     : field == fields.node         ? "node"
                                                    : nullptr;
  return fmt::format("{}: no record has the field \"{}\"; the fields found are: {}. {}", input,
                     excerpt(fields.names[field]), list.empty() ? "none" : list,
                     role != nullptr ? fmt::format("Name the right one with `fields: {{{}: NAME}}`", role)
                                     : "Use one of those in the rules");
}

}  // namespace cbmon
