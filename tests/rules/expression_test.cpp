#include <fmt/format.h>
#include <gmock/gmock.h>

#include <array>

#include "tests/rules/typed.hpp"

namespace cbmon {
namespace {

using testing::HasSubstr;

std::string show(const Expression& expression, const Schema& schema) {
  using Op = Expression::Op;
  static constexpr std::array<std::string_view, 20> names{
      "",  "",     "",    "list", "terms", "neg", "+",   "-",   "*",   "/",
      "^", "sqrt", "exp", "log",  "sin",   "cos", "abs", "min", "max", "interpolate"};
  if (expression.op == Op::number) return fmt::to_string(expression.number);
  if (expression.op == Op::field) return schema.numbers[expression.index];
  if (expression.op == Op::contains) return "has:" + schema.keywords[expression.index];
  std::string text = "(";
  text +=
      expression.op == Op::statistic ? expression.name : names.at(static_cast<std::size_t>(expression.op));
  for (const Expression& argument : expression.args) text.append(" ").append(show(argument, schema));
  return text + ")";
}

std::string show(const RecordTest& test) {
  static constexpr std::array<std::string_view, 9> names{"==", "!=",  ">",   ">=", "<",
                                                         "<=", "all", "any", "not"};
  std::string text = fmt::format("({}", names.at(static_cast<std::size_t>(test.op)));
  for (const RecordTest& part : test.parts) text.append(" ").append(show(part));
  if (!test.parts.empty()) return text + ")";
  const auto* word = std::get_if<std::string>(&test.literal);
  return fmt::format(
      "{} {} {})", text, test.field,
      word != nullptr ? fmt::format("'{}'", *word) : fmt::to_string(std::get<double>(test.literal)));
}

std::string meaning_of(const std::string& expression) {
  const RuleSet set = parse_rules(rule_file(expression));
  const Rule& rule = set.rules[0];
  return fmt::format("{} {} {}", show(std::get<Expression>(rule.subject), set.schema),
                     comparison_symbols[static_cast<std::size_t>(rule.comparison)], rule.threshold.value);
}

TEST(Expression, HasTheUsualMeaning) {
  const std::vector<Example> examples{
      {"mean(x)^2 + 10*sin(mean(x)) > 20", "(+ (^ (mean x) 2) (* 10 (sin (mean x)))) > 20"},
      {"-mean(x)^2 < -1e3", "(neg (^ (mean x) 2)) < -1000"},
      {"mean(-2^x) > 0", "(mean (neg (^ 2 x))) > 0"},
      {"mean(x^y**-z) >= .5", "(mean (^ x (^ y (neg z)))) >= 0.5"},
      {"mean(a - b - c / d / e) <= +1", "(mean (- (- a b) (/ (/ c d) e))) <= 1"},
      {"mean((a - -b) * --2) > 1", "(mean (* (- a (neg b)) 2)) > 1"},
      {"0.4 < variance(x * y)", "(variance (* x y)) > 0.4"},
      {"-3 >= MEAN (x)", "(mean x) <= -3"},
      {"mean(x) > mean(y)", "(- (mean x) (mean y)) > 0"},
      {"share(“Oil”) ≥ 5%", "(mean has:oil) >= 0.05"},
      {R"(share('a') / share("B\"") > 1)", R"((/ (mean has:a) (mean has:b")) > 1)"},
      {"correlation(`CO(GT)`, user.größe) > 0", "(correlation CO(GT) user.größe) > 0"},
      {"mean(index + order + notes) > 0", "(mean (+ (+ index order) notes)) > 0"},
      {"sqrt(variance(x)) / mean(x) > 1", "(/ (sqrt (variance x)) (mean x)) > 1"},
      {"cosine([a, b*2], [c, d,]) < 1", "(cosine (list a (* b 2)) (list c d)) < 1"},
      {"pca_score([a, b, c], 2) > 0.9", "(pca_score (list a b c) 2) > 0.9"},
      {"max(1, 2, interpolate(mean(x), [-1, 2], [5, 3])) > 4",
       "(max 1 2 (interpolate (mean x) (list -1 2) (list 5 3))) > 4"},
  };
  for (const Example& example : examples) EXPECT_EQ(meaning_of(example.typed), example.expected);
}

TEST(Expression, NamesEachMistake) {
  const std::vector<Example> examples{
      {"mean(x)", "compares with a threshold"},
      {"mean(x) == 3", "by >, >=, < or <="},
      {"1 < mean(x) < 3", "one comparison"},
      {"mean(x) > 1 and mean(y) > 1", "one comparison"},
      {"mean(x) > 0,4", "decimals take a point"},
      {"mean(x > 1", "`,` or `)`"},
      {"mean(x) * > 1", "expected a number"},
      {R"(share("oil) > 1)", "closing quote"},
      {"temp > 30", "did you mean `mean(temp)`?"},
      {"avg(x) > 1", "did you mean `mean(x)`?"},
      {"frobnicate(x) > 1", "the choices are mean, share"},
      {R"(mean("temp") > 1)", "a keyword is not a number"},
      {"share(oil) > 1", "a keyword in quotes"},
      {"mean(mean(x)) > 1", "cannot stand inside"},
      {"mean(x, y) > 1", "takes 1 argument"},
      {"max(mean(x)) > 1", "at least 2"},
      {"2 > 1", "does not depend on the data"},
      {"mean([x]) > 1", "a list is not a number"},
      {"cosine([a, b], [c]) > 1", "equally long"},
      {"cosine([], []) > 1", "one or more items"},
      {"pca_score([a, b], 3) > 1", "from 1 to 2"},
      {"pca_score([a, b], 1.5) > 1", "whole number"},
      {"interpolate(mean(x), [1, 1], [1, 2]) > 1", "larger than the one before"},
      {"interpolate(mean(x), [1, 2], [1]) > 1", "equally long"},
      {"interpolate(mean(x), [1, mean(y)], [1, 2]) > 1", "plain number"},
      {R"(correlation("oil", "OIL") > 0.4)", "same keyword twice"},
      {R"(correlation("oil", price) > 0.4)", "a keyword in quotes"},
      {R"(abs(correlation("a", "b")) > 0.4)", "stands alone"},
      {R"(correlation("a", "b") > 1/2)", "plain number"},
      {R"(correlation(allpairs("f")) > 0.4)", "did you mean `all_pairs`?"},
      {"correlation(all_pairs()) < 0.4", "never occur together"},
      {"correlation(all_pairs()) >= 0", "never occur together"},
      {"mean(x) > 1e999", "out of range"},
  };
  for (const Example& example : examples) {
    EXPECT_THAT(refusal_of(rule_file(example.typed)), HasSubstr(example.expected)) << example.typed;
  }
}

TEST(Expression, PutsCaretsUnderTheMistake) {
  EXPECT_EQ(refusal_of(rule_file(R"(share("é") + varience(x) > 1)")),
            "r.yaml:5: expr: there is no function `varience`; did you mean `variance`?\n"
            "    share(\"é\") + varience(x) > 1\n"
            "                 ^^^^^^^^");
}

std::string repeat(std::string_view text, int times) {
  std::string repeated;
  for (int i = 0; i < times; ++i) repeated += text;
  return repeated;
}

TEST(Expression, RefusesWhatIsPastALimit) {
  for (const std::string_view step : {"(", "-", "abs(", "[", "1+", "2^", "not "}) {
    const std::string message = refusal_of(rule_file("mean(" + repeat(step, 20'000) + "x"));
    EXPECT_THAT(message, HasSubstr("more than 200 operations deep")) << step;
    EXPECT_LT(message.size(), 500U);
  }
  EXPECT_THAT(refusal_of(rule_file("max(" + repeat("1,", 100'001))), HasSubstr("100000 parts"));
  EXPECT_EQ(refusal_of(rule_file("mean(" + repeat("(", 190) + "x" + repeat(")", 191) + " > 1")),
            "(accepted)");
  EXPECT_EQ(refusal_of(rule_file("pca_score([" + repeat("x,", 64) + "], 1) > 1")), "(accepted)");
  EXPECT_THAT(refusal_of(rule_file("pca_score([" + repeat("x,", 65) + "], 1) > 1")),
              HasSubstr("limit is 64"));
}

TEST(Where, HasTheUsualMeaning) {
  const std::vector<Example> examples{
      {R"(lang == "en")", "(== lang 'en')"},
      {"lang = 'en'", "(== lang 'en')"},
      {"500 <= status", "(>= status 500)"},
      {"ok != TRUE", "(!= ok 'true')"},
      {"id == 9007199254740993", "(== id '9007199254740993')"},
      {"a > 1 or b < -2 AND not c == 3", "(any (> a 1) (all (< b -2) (not (== c 3))))"},
      {R"(site in ["x", 2])", "(any (== site 'x') (== site 2))"},
  };
  for (const Example& example : examples) {
    const RuleSet set = parse_rules(rule_file("mean(x) > 1", "where: " + example.typed));
    EXPECT_EQ(show(set.schema.tests.at(set.rules[0].where.value())), example.expected);
  }
}

TEST(Where, NamesEachMistake) {
  const std::vector<Example> examples{
      {"lang == en", R"(a value goes in quotes: "en")"},
      {"lang", "expected a test"},
      {R"(lang > "en")", "expected a number"},
      {"a + b > 1", "expected a field's name"},
      {"! (a == 1)", "'single quotes'"},
      {"!(a == 1) or b == 2", "'single quotes'"},
  };
  for (const Example& example : examples) {
    EXPECT_THAT(refusal_of(rule_file("mean(x) > 1", "where: " + example.typed)), HasSubstr(example.expected))
        << example.typed;
  }
}

}  // namespace
}  // namespace cbmon
