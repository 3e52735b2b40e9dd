#pragma once

#include <tao/pegtl.hpp>

/// The grammar of `expr` and `where`. It never backtracks over a token, so actions can build the tree
/// as they go. A rule with a `message` is one whose absence is an error.
namespace cbmon::grammar {

using namespace tao::pegtl;

struct Blanks : star<sor<space, utf8::one<U'\u00A0'>>> {};
template <class Rule>
struct Token : seq<Rule, Blanks> {};

// Names take letters of any script, but not Unicode's punctuation and mathematical signs.
struct Letter : sor<identifier_first, utf8::ranges<0xC0, 0xD6, 0xD8, 0x1FFF, 0x2C00, 0x10FFFF>> {};
struct NameRest : sor<Letter, digit, one<'.'>> {};
template <char... Letters>
struct Word : seq<istring<Letters...>, not_at<NameRest>> {};

struct Digits : plus<digit> {};
struct Mantissa : sor<seq<Digits, opt<one<'.'>, star<digit>>>, seq<one<'.'>, Digits>> {};
struct Number : seq<Mantissa, opt<one<'e', 'E'>, opt<one<'+', '-'>>, Digits>, opt<one<'%'>>> {};

template <char32_t... Quotes>
struct StringText : star<sor<seq<one<'\\'>, one<'\\', '"', '\''>>, utf8::not_one<Quotes...>>> {};
template <char32_t... Quotes>
struct CloseQuote : utf8::one<Quotes...> {
  static constexpr const char* message = "the closing quote is missing (in YAML, ` #` starts a comment)";
};
template <char32_t... Quotes>
struct Quoted : seq<utf8::one<Quotes...>, StringText<Quotes...>, must<CloseQuote<Quotes...>>> {};
struct String : sor<Quoted<'"'>, Quoted<'\''>, Quoted<U'“', U'”'>, Quoted<U'‘', U'’'>> {};

struct Name : seq<Letter, star<NameRest>> {};
struct QuotedName : Quoted<'`'> {};

struct Disjunction;
struct Unary;
struct Negation;

/// A part that must follow an operator, a bracket or a comma.
template <class Rule>
struct Operand : seq<Rule> {
  static constexpr const char* message = "expected a number, a field, a \"keyword\" or a function here";
};

struct CloseParenthesis : one<')'> {
  static constexpr const char* message = "expected an operator, `,` or `)` here";
};
struct CloseBracket : one<']'> {
  static constexpr const char* message = "expected an operator, `,` or `]` here";
};
struct OpenCall : one<'('> {};
struct OpenList : one<'['> {};
struct Argument : seq<Disjunction> {};
struct Arguments : opt<list_tail<Argument, Token<one<','>>>> {};
struct Call : seq<Token<OpenCall>, Arguments, must<CloseParenthesis>> {};
struct List : seq<Token<OpenList>, Arguments, must<CloseBracket>> {};
struct Group : seq<Token<one<'('>>, must<Operand<Disjunction>, CloseParenthesis>> {};
struct Primary : Token<sor<Number, String, QuotedName, seq<Token<Name>, opt<Call>>, List, Group>> {};

template <class... Spellings>
struct Operator : sor<Spellings...> {};
template <class Symbol, class Right>
struct Infix : seq<Token<Symbol>, must<Operand<Right>>> {};
template <class Symbol, class Right>
struct Prefix : seq<Token<Symbol>, must<Operand<Right>>> {};

using Sign = Operator<utf8::one<'+', '-', U'−'>>;
using Comparator = Operator<string<'>', '='>, string<'<', '='>, string<'=', '='>, string<'!', '='>,
                            string<'<', '>'>, utf8::one<'>', '<', '=', U'≥', U'≤', U'≠'>, Word<'i', 'n'>>;

struct Power : seq<Primary, opt<Infix<Operator<one<'^'>, two<'*'>>, Unary>>> {};
struct Unary : sor<Prefix<Sign, Unary>, Power> {};
struct Product : seq<Unary, star<Infix<Operator<utf8::one<'*', '/', U'×'>>, Unary>>> {};
struct Sum : seq<Product, star<Infix<Sign, Product>>> {};
struct Comparison : seq<Sum, star<Infix<Comparator, Sum>>> {};
struct Negation : sor<Prefix<Operator<Word<'n', 'o', 't'>, one<'!'>>, Negation>, Comparison> {};
struct Conjunction : seq<Negation, star<Infix<Operator<Word<'a', 'n', 'd'>, two<'&'>>, Negation>>> {};
struct Disjunction : seq<Conjunction, star<Infix<Operator<Word<'o', 'r'>, two<'|'>>, Conjunction>>> {};

struct End : eof {
  static constexpr const char* message =
      "expected an operator or the end here (decimals take a point, and unusual field names `backquotes`)";
};
struct Whole : seq<Blanks, must<Operand<Disjunction>, End>> {};

}  // namespace cbmon::grammar
