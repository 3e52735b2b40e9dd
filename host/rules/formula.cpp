#include "host/rules/formula.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/rules/keyword_pairs.hpp"
#include "host/rules/limits.hpp"
#include "host/rules/quantities.hpp"
#include "host/rules/record_test.hpp"

namespace cbmon {
namespace {

using Kind = Syntax::Kind;
using Op = Expression::Op;

/// Whether an expression is about the pooled window or, inside a statistic, about one record.
enum class Scope : std::uint8_t { window, record };

enum class Parameter : std::uint8_t {
  none,
  value,    ///< a number in the scope of the call
  values,   ///< one or more of those
  reading,  ///< a number in each record
  keyword,  ///< in quotes
  vector,   ///< a list of readings, or `terms`; as long as the vector before it
  fields,   ///< a list of readings whose covariance matrix is needed
  rank,     ///< a whole number, up to the length of the list before it
  knots,    ///< a list of ascending numbers
  heights,  ///< a list of numbers, one for each knot
};

struct Function {
  std::string_view name;
  Op op;
  std::array<Parameter, 3> parameters;
  std::string_view example;
};

using enum Parameter;

// A new statistic is one more line here. `share` is a `mean`, of whether a record has the keyword.
constexpr std::array functions{
    Function{"mean", Op::statistic, {reading}, "mean(x)"},
    Function{"share", Op::statistic, {keyword}, R"(share("oil"))"},
    Function{"variance", Op::statistic, {reading}, "variance(x)"},
    Function{"correlation", Op::statistic, {reading, reading}, "correlation(x, y)"},
    Function{"inner_product", Op::statistic, {vector, vector}, "inner_product([a, b], [x, y])"},
    Function{"cosine", Op::statistic, {vector, vector}, "cosine([a, b], [x, y])"},
    Function{"pca_score", Op::statistic, {fields, rank}, "pca_score([x, y, z], 1)"},
    Function{"sqrt", Op::sqrt, {value}, "sqrt(mean(x))"},
    Function{"exp", Op::exp, {value}, "exp(mean(x))"},
    Function{"log", Op::log, {value}, "log(mean(x))"},
    Function{"sin", Op::sin, {value}, "sin(mean(x))"},
    Function{"cos", Op::cos, {value}, "cos(mean(x))"},
    Function{"abs", Op::abs, {value}, "abs(mean(x))"},
    Function{"min", Op::min, {value, values}, "min(mean(x), mean(y))"},
    Function{"max", Op::max, {value, values}, "max(mean(x), mean(y))"},
    Function{
        "interpolate", Op::interpolate, {value, knots, heights}, "interpolate(mean(x), [0, 35], [0, 50])"},
};

constexpr std::array<std::pair<std::string_view, Op>, 5> operators{
    {{"+", Op::add}, {"-", Op::subtract}, {"*", Op::multiply}, {"/", Op::divide}, {"^", Op::power}}};

/// Names from other tools, and what they are here.
constexpr std::array<std::pair<std::string_view, std::string_view>, 10> foreign_names{
    {{"avg", "mean(x)"},
     {"average", "mean(x)"},
     {"std", "sqrt(variance(x))"},
     {"stddev", "sqrt(variance(x))"},
     {"stdev", "sqrt(variance(x))"},
     {"ln", "log(x)"},
     {"log10", "log(x) / log(10)"},
     {"pow", "x^y"},
     {"pearson", "correlation(x, y)"},
     {"dot", "inner_product(U, V)"}}};

Expression make(Op op) {
  Expression expression;
  expression.op = op;
  return expression;
}

std::size_t length_of(const Expression& vector) {
  return vector.op == Op::terms ? vector.keywords.size() : vector.args.size();
}

[[noreturn]] void refuse_keyword_pair(const Syntax& part) {
  throw Mistake(part.place,
                "a correlation of keywords stands alone on its side of the comparison, as in "
                R"(correlation("oil", "opec") > 0.4 or correlation(pairs("pairs.csv")) > 0.4)");
}

const Function& find_function(const Syntax& call) {
  std::vector<std::string_view> names;
  for (const Function& function : functions) {
    if (function.name == call.text) return function;
    names.push_back(function.name);
  }
  if (call.text == "pairs" || call.text == "all_pairs") refuse_keyword_pair(call);
  if (call.text == "terms")
    throw Mistake(call.place, "`terms` is a vector; give two to `cosine` or `inner_product`");
  names.insert(names.end(), {"pairs", "all_pairs", "terms"});

  std::string remedy = suggest(call.text, names);
  for (const auto& [foreign, ours] : foreign_names) {
    if (call.text == foreign) remedy = fmt::format("did you mean `{}`?", ours);
  }
  throw Mistake(call.place, fmt::format("there is no function `{}`; {}", call.text, remedy));
}

Expression compile_number(const Syntax& syntax) {
  if (syntax.kind != Kind::number) throw Mistake(syntax.place, "expected a plain number here");
  Expression number = make(Op::number);
  number.number = level_of(syntax).value;
  return number;
}

template <class CompileItem>
Expression compile_list(const Syntax& syntax, CompileItem compile_item) {
  if (syntax.kind != Kind::list || syntax.args.empty()) {
    throw Mistake(syntax.place, "expected a list here: one or more items in [square, brackets]");
  }
  Expression list = make(Op::list);
  for (const Syntax& item : syntax.args) list.args.push_back(compile_item(item));
  return list;
}

Expression compile_knots(const Syntax& syntax) {
  Expression list = compile_list(syntax, compile_number);
  if (list.args.size() < 2) throw Mistake(syntax.place, "a table needs at least two points");
  for (std::size_t i = 1; i < list.args.size(); ++i) {
    if (list.args[i].number <= list.args[i - 1].number) {
      throw Mistake(syntax.args[i].place, "each number of this list must be larger than the one before it");
    }
  }
  return list;
}

Expression compile_rank(const Syntax& syntax, std::size_t field_count) {
  Expression k = compile_number(syntax);
  if (k.number < 1 || k.number > static_cast<double>(field_count) || k.number != std::floor(k.number)) {
    throw Mistake(syntax.place, fmt::format("the number of components must be a whole number from 1 to {}, "
                                            "the number of fields",
                                            field_count));
  }
  return k;
}

Expression matching_length(Expression list, const Syntax& syntax, const Expression& call) {
  if (!call.args.empty() && length_of(list) != length_of(call.args.back())) {
    throw Mistake(syntax.place,
                  fmt::format("this has {} items and the list before it {}; they must be equally long",
                              length_of(list), length_of(call.args.back())));
  }
  return list;
}

class Compiler {
 public:
  explicit Compiler(Names names) : names_(names) {}

  Expression compile(const Syntax& syntax, Scope scope) {
    switch (syntax.kind) {
      case Kind::number:
        return compile_number(syntax);
      case Kind::name:
        return compile_field(syntax, scope);
      case Kind::call:
        return compile_call(syntax, scope);
      case Kind::operation:
        return compile_operation(syntax, scope);
      case Kind::string:
        throw Mistake(syntax.place,
                      fmt::format("a keyword is not a number; write share(\"{0}\") for a keyword, "
                                  "and a field's name without quotes or in backquotes: `{0}`",
                                  syntax.text));
      default:
        throw Mistake(syntax.place,
                      "a list is not a number; vectors go in `cosine`, `inner_product` or `pca_score`");
    }
  }

 private:
  Expression compile_field(const Syntax& name, Scope scope) {
    if (scope == Scope::window) {
      throw Mistake(name.place, fmt::format("`{0}` has a value in each record, and a rule needs one for the "
                                            "whole window; did you mean `mean({0})`?",
                                            name.text));
    }
    if (name.text.empty()) throw Mistake(name.place, "the field's name is missing between the backquotes");
    Expression field = make(Op::field);
    field.index = names_.schema.number(name.text);
    return field;
  }

  Expression compile_operation(const Syntax& syntax, Scope scope) {
    const auto* found =
        std::ranges::find(operators, syntax.text, [](const auto& entry) { return entry.first; });
    if (found == operators.end()) {
      throw Mistake(syntax.place,
                    "a rule has one comparison; write a rule for each, and use `where` to select records");
    }
    Expression operation = make(syntax.args.size() == 1 ? Op::negate : found->second);
    for (const Syntax& operand : syntax.args) operation.args.push_back(compile(operand, scope));
    return operation;
  }

  Expression compile_call(const Syntax& syntax, Scope scope) {
    const Function& function = find_function(syntax);
    if (is_keyword_correlation(syntax)) refuse_keyword_pair(syntax);
    if (function.op == Op::statistic && scope == Scope::record) {
      throw Mistake(syntax.place,
                    fmt::format("`{}` is taken over the whole window, so it cannot stand inside "
                                "another such function; use fields here",
                                syntax.text));
    }
    const auto count =
        static_cast<std::size_t>(std::ranges::find(function.parameters, none) - function.parameters.begin());
    const bool open_ended = function.parameters[count - 1] == values;
    if (syntax.args.size() < count || (syntax.args.size() > count && !open_ended)) {
      throw Mistake(syntax.place, fmt::format("`{}` takes {}{} argument{}, as in {}", syntax.text,
                                              open_ended ? "at least " : "", count, count == 1 ? "" : "s",
                                              function.example));
    }

    Expression call = make(function.op);
    if (function.op == Op::statistic) call.name = function.parameters[0] == keyword ? "mean" : function.name;
    for (const Syntax& argument : syntax.args) {
      const Parameter parameter = function.parameters[std::min(call.args.size(), count - 1)];
      call.args.push_back(compile_argument(argument, parameter, scope, call));
    }
    return call;
  }

  /// `call` holds the arguments before this one.
  Expression compile_argument(const Syntax& syntax, Parameter parameter, Scope scope,
                              const Expression& call) {
    switch (parameter) {
      case reading:
        return compile(syntax, Scope::record);
      case keyword:
        return compile_contains(syntax);
      case vector:
        return matching_length(syntax.is_call("terms") ? compile_terms(syntax) : compile_readings(syntax),
                               syntax, call);
      case fields:
        if (syntax.args.size() > max_pca_fields) {
          throw Mistake(syntax.place, fmt::format("this list has {} fields, and the limit is {}",
                                                  syntax.args.size(), max_pca_fields));
        }
        return compile_readings(syntax);
      case rank:
        return compile_rank(syntax, length_of(call.args.back()));
      case knots:
        return compile_knots(syntax);
      case heights:
        return matching_length(compile_list(syntax, compile_number), syntax, call);
      default:
        return compile(syntax, scope);
    }
  }

  Expression compile_readings(const Syntax& syntax) {
    return compile_list(syntax, [this](const Syntax& item) { return compile(item, Scope::record); });
  }

  Expression compile_contains(const Syntax& syntax) {
    Expression contains = make(Op::contains);
    contains.index = compile_keyword(syntax, names_).id;
    return contains;
  }

  Expression compile_terms(const Syntax& call) {
    if (call.args.size() != 2) {
      throw Mistake(call.place,
                    R"(`terms` takes a file and a test, as in terms("keywords.txt", side == "a"))");
    }
    const std::vector<Keyword> keywords = compile_keyword_file(call.args[0], names_);
    if (keywords.size() > max_terms) {
      throw Mistake(call.args[0].place,
                    fmt::format("this file has {} keywords, and the limit of `terms` is {}", keywords.size(),
                                max_terms));
    }
    Expression terms = make(Op::terms);
    for (const Keyword& term : keywords) terms.keywords.push_back(term.id);
    terms.index = names_.schema.test(compile_test(call.args[1]));
    return terms;
  }

  Names names_;
};

}  // namespace

Expression compile_formula(const Syntax& syntax, Names names) {
  return Compiler(names).compile(syntax, Scope::window);
}

}  // namespace cbmon
