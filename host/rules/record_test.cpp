#include "host/rules/record_test.hpp"

#include <fmt/format.h>

#include <array>

#include "host/rules/ascii.hpp"
#include "host/rules/quantities.hpp"

namespace cbmon {
namespace {

using Kind = Syntax::Kind;
struct Comparator {
  std::string_view symbol;
  RecordTest::Op op;
  RecordTest::Op mirrored;  ///< the same test with the field on the right
};

constexpr std::array<Comparator, 6> comparators{
    {{"==", RecordTest::Op::equal, RecordTest::Op::equal},
     {"!=", RecordTest::Op::not_equal, RecordTest::Op::not_equal},
     {">", RecordTest::Op::greater, RecordTest::Op::less},
     {">=", RecordTest::Op::greater_equal, RecordTest::Op::less_equal},
     {"<", RecordTest::Op::less, RecordTest::Op::greater},
     {"<=", RecordTest::Op::less_equal, RecordTest::Op::greater_equal}}};

std::variant<std::string, double> literal_of(const Syntax& value, RecordTest::Op op) {
  const bool is_equality = op == RecordTest::Op::equal || op == RecordTest::Op::not_equal;
  if (value.kind == Kind::number) {
    // A double cannot tell long identifiers apart, so those are compared as text.
    const bool is_long_id =
        value.text.size() > 15 && value.text.find_first_not_of("0123456789") == std::string::npos;
    if (is_equality && is_long_id) return value.text;
    return level_of(value).value;
  }
  if (!is_equality)
    throw Mistake(value.place, "expected a number here; text can only be tested with == and !=");
  if (value.kind == Kind::string) return value.text;
  if (value.kind != Kind::name) throw Mistake(value.place, "expected a \"text\" or a number here");
  std::string word = to_lower(value.text);
  if (word == "true" || word == "false") return word;
  throw Mistake(value.place, fmt::format("a value goes in quotes: \"{}\"", value.text));
}

RecordTest compare(const Syntax& field, RecordTest::Op op, const Syntax& value) {
  if (field.kind != Kind::name) {
    throw Mistake(field.place, "expected a field's name here; an unusual one goes in `backquotes`");
  }
  return {.op = op, .field = field.text, .literal = literal_of(value, op), .parts = {}};
}

RecordTest one_of(const Syntax& field, const Syntax& values) {
  if (values.kind != Kind::list || values.args.empty()) {
    throw Mistake(values.place, R"(`in` takes a list, as in lang in ["en", "de"])");
  }
  RecordTest test;
  test.op = RecordTest::Op::any;
  for (const Syntax& value : values.args) test.parts.push_back(compare(field, RecordTest::Op::equal, value));
  return test;
}

RecordTest combine(RecordTest::Op op, const Syntax& syntax) {
  RecordTest test;
  test.op = op;
  for (const Syntax& part : syntax.args) test.parts.push_back(compile_test(part));
  return test;
}

}  // namespace

RecordTest compile_test(const Syntax& syntax) {
  if (syntax.is_operation("and")) return combine(RecordTest::Op::all, syntax);
  if (syntax.is_operation("or")) return combine(RecordTest::Op::any, syntax);
  if (syntax.is_operation("not")) return combine(RecordTest::Op::negate, syntax);
  if (syntax.is_operation("in")) return one_of(syntax.args[0], syntax.args[1]);
  for (const Comparator& comparator : comparators) {
    if (!syntax.is_operation(comparator.symbol)) continue;
    const Syntax& left = syntax.args[0];
    const Syntax& right = syntax.args[1];
    const bool field_is_right = left.kind != Kind::name && right.kind == Kind::name;
    return field_is_right ? compare(right, comparator.mirrored, left) : compare(left, comparator.op, right);
  }
  throw Mistake(syntax.place, R"(expected a test of a field, such as lang == "en" or status >= 500)");
}

}  // namespace cbmon
