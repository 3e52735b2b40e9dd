#include "host/rules/syntax.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "host/rules/ascii.hpp"
#include "host/rules/grammar.hpp"
#include "host/rules/limits.hpp"

namespace cbmon {
namespace {

namespace peg = tao::pegtl;
using Kind = Syntax::Kind;

std::string usual_symbol(std::string_view typed) {
  static constexpr std::array<std::pair<std::string_view, std::string_view>, 11> synonyms{{{"**", "^"},
                                                                                           {"×", "*"},
                                                                                           {"−", "-"},
                                                                                           {"=", "=="},
                                                                                           {"<>", "!="},
                                                                                           {"≠", "!="},
                                                                                           {"≥", ">="},
                                                                                           {"≤", "<="},
                                                                                           {"&&", "and"},
                                                                                           {"||", "or"},
                                                                                           {"!", "not"}}};
  for (const auto& [synonym, symbol] : synonyms) {
    if (typed == synonym) return std::string(symbol);
  }
  return to_lower(typed);
}

/// A backslash escapes only a quote or a backslash, so that a Windows path needs no care.
std::string unescape(std::string_view text) {
  std::string plain;
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\' && text.substr(i + 1, 1).find_first_of("\\\"'") == 0) ++i;
    plain += text[i];
  }
  return plain;
}

[[noreturn]] void too_deep(Place place) {
  throw Mistake(place, fmt::format("the expression is more than {} operations deep; split it into rules, "
                                   "or group a long sum with parentheses",
                                   max_expression_depth));
}

/// Builds the tree on a stack of finished parts and of operators that wait for their right side.
class TreeBuilder {
 public:
  explicit TreeBuilder(std::string_view source) : source_(source) {}

  [[nodiscard]] Place place_of(std::string_view token) const {
    return {static_cast<std::size_t>(token.data() - source_.data()), token.size()};
  }
  Syntax& top() { return stack_.back(); }

  void push(Kind kind, std::string text, std::string_view token) {
    if (++parts_ > max_expression_parts) {
      throw Mistake(place_of(token), fmt::format("the expression has more than {} parts; split it into rules",
                                                 max_expression_parts));
    }
    stack_.push_back({.kind = kind, .text = std::move(text), .place = place_of(token), .args = {}});
  }

  /// Makes the top of the stack the last argument of the part below it.
  void attach() {
    Syntax argument = pop();
    top().depth = std::max(top().depth, argument.depth + 1);
    if (top().depth > max_expression_depth) too_deep(top().place);
    top().args.push_back(std::move(argument));
  }

  /// Left side, operator and right side become one part.
  void finish_infix() {
    Syntax right = pop();
    std::swap(stack_[stack_.size() - 2], top());
    attach();
    stack_.push_back(std::move(right));
    attach();
  }

  /// Operator and operand become one part.
  void finish_prefix() {
    const Syntax& symbol = stack_[stack_.size() - 2];
    const bool signs_number = symbol.text == "-" && top().kind == Kind::number;
    if (!signs_number && symbol.text != "+") return attach();

    Syntax operand = pop();
    if (signs_number) {
      operand.text = operand.text.starts_with('-') ? operand.text.substr(1) : '-' + operand.text;
      operand.place = {top().place.offset, operand.place.offset + operand.place.length - top().place.offset};
    }
    top() = std::move(operand);
  }

  /// Bounds the parser's own recursion, which parentheses deepen without deepening the tree.
  void descend(std::string_view rest) {
    if (++nesting_ > max_expression_depth) too_deep(place_of(rest.substr(0, 1)));
  }
  void ascend() { --nesting_; }

  Syntax pop() {
    Syntax part = std::move(stack_.back());
    stack_.pop_back();
    return part;
  }

 private:
  std::string_view source_;
  std::vector<Syntax> stack_;
  std::size_t parts_ = 0;
  std::size_t nesting_ = 0;
};

// What each rule of the grammar does once it has matched `token`.

void on(grammar::Number /*rule*/, std::string_view token, TreeBuilder& tree) {
  tree.push(Kind::number, std::string(token), token);
}
void on(grammar::Name /*rule*/, std::string_view token, TreeBuilder& tree) {
  tree.push(Kind::name, std::string(token), token);
}
template <char32_t... Quotes>
void on(grammar::StringText<Quotes...> /*rule*/, std::string_view token, TreeBuilder& tree) {
  tree.push(Kind::string, unescape(token), token);
}
void on(grammar::QuotedName /*rule*/, std::string_view /*token*/, TreeBuilder& tree) {
  tree.top().kind = Kind::name;
}
void on(grammar::OpenCall /*rule*/, std::string_view /*token*/, TreeBuilder& tree) {
  tree.top().kind = Kind::call;
  tree.top().text = to_lower(tree.top().text);
}
void on(grammar::OpenList /*rule*/, std::string_view token, TreeBuilder& tree) {
  tree.push(Kind::list, "", token);
}
void on(grammar::Argument /*rule*/, std::string_view /*token*/, TreeBuilder& tree) { tree.attach(); }
template <class... Spellings>
void on(grammar::Operator<Spellings...> /*rule*/, std::string_view token, TreeBuilder& tree) {
  tree.push(Kind::operation, usual_symbol(token), token);
}
template <class Symbol, class Right>
void on(grammar::Infix<Symbol, Right> /*rule*/, std::string_view /*token*/, TreeBuilder& tree) {
  tree.finish_infix();
}
template <class Symbol, class Right>
void on(grammar::Prefix<Symbol, Right> /*rule*/, std::string_view /*token*/, TreeBuilder& tree) {
  tree.finish_prefix();
}

template <class Rule>
concept HasAction = requires(Rule rule, TreeBuilder& tree) {
  on(rule, std::string_view(), tree);
};

template <class Rule>
struct Action : peg::nothing<Rule> {};

template <HasAction Rule>
struct Action<Rule> {
  template <class Input>
  static void apply(const Input& matched, TreeBuilder& tree) {
    on(Rule(), matched.string_view(), tree);
  }
};

// Every cycle in the grammar passes through one of these rules.
template <class Rule>
constexpr bool nests = std::is_same_v<Rule, grammar::Argument>;
template <class Rule>
constexpr bool nests<grammar::Operand<Rule>> = true;

template <class Rule>
struct Control : peg::normal<Rule> {
  template <class Input>
  static void start(const Input& input, TreeBuilder& tree) {
    if (nests<Rule>) tree.descend({input.current(), input.size()});
  }
  template <class Input>
  static void success(const Input& /*input*/, TreeBuilder& tree) {
    if (nests<Rule>) tree.ascend();
  }
  template <class Input>
  static void failure(const Input& /*input*/, TreeBuilder& tree) {
    if (nests<Rule>) tree.ascend();
  }
  template <class Input>
  [[noreturn]] static void raise(const Input& input, TreeBuilder& tree) {
    throw Mistake(tree.place_of(std::string_view(input.current(), input.size()).substr(0, 1)), Rule::message);
  }
};

}  // namespace

Syntax parse_syntax(std::string_view text) {
  TreeBuilder tree(text);
  peg::memory_input<peg::tracking_mode::lazy> input(text, "");
  peg::parse<grammar::Whole, Action, Control>(input, tree);
  return tree.pop();
}

}  // namespace cbmon
