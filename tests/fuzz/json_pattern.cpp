// A line of JSON gives the same cells whether it matches the pattern of an earlier line or is parsed alone.

#include <fmt/core.h>

#include "host/input/parser.hpp"
#include "host/text/bytes.hpp"
#include "tests/fuzz/fuzz.hpp"

namespace cbmon {
namespace {

std::string describe(const RawRecord& record) {
  if (!record.problem.empty()) return record.problem;
  std::string text;
  for (const FieldText& cell : record.cells)
    text += fmt::format("{}:{}\n", static_cast<int>(cell.kind), cell.text);
  return text;
}

void compare(std::string_view input) {
  Schema schema;
  schema.keywords = {"oil"};
  schema.numbers = {"x", "a.b"};
  const Fields fields(schema, false);
  const Layout layout;
  const std::string padded = std::string(input).append(text_padding, '"');
  const auto parser = make_parser(layout, fields);
  parser->start({padded.data(), input.size()});
  while (const RawRecord* record = parser->next()) {
    const auto fresh = make_parser(layout, fields);
    fresh->start(record->text);
    require(describe(*record) == describe(*fresh->next()), "patterns change nothing");
  }
}

}  // namespace
}  // namespace cbmon

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  cbmon::compare(cbmon::as_text(data, size));
  return 0;
}
