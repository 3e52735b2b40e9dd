#include "host/rules/text_template.hpp"

#include <fmt/format.h>
#include <fmt/printf.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "host/rules/ascii.hpp"
#include "host/rules/mistake.hpp"

namespace cbmon {
namespace {

/// Four digits and an SI prefix.
std::string humanize(double value) {
  static constexpr std::array<std::string_view, 9> prefixes{"p", "n", "u", "m", "", "k", "M", "G", "T"};
  constexpr int no_prefix = 4;
  if (value == 0) return "0";
  const int thousands =
      std::clamp(static_cast<int>(std::floor(std::log10(std::abs(value)) / 3)), -no_prefix, no_prefix);
  return fmt::format("{:.4g}{}", value / std::pow(1000.0, thousands), prefixes[thousands + no_prefix]);
}

/// One conversion of a double, with a width and precision of at most two digits, among plain text.
bool is_number_format(std::string format) {
  for (std::size_t at = 0; (at = format.find("%%", at)) != std::string::npos;) format.erase(at, 2);
  if (std::ranges::count(format, '%') != 1) return false;
  std::string_view rest = std::string_view(format).substr(format.find('%') + 1);
  take_while_in(rest, "+- 0");
  if (take_while_in(rest, "0123456789").size() > 2) return false;
  if (take_while_in(rest, ".").size() > 1 || take_while_in(rest, "0123456789").size() > 2) return false;
  return rest.find_first_of("efgEG") == 0;
}

[[noreturn]] void refuse_action() {
  throw Mistake(R"(a template takes {{ $labels.name }}, {{ $value }}, and {{ $value | F }} where F is )"
                R"(printf "%.2f", humanize or humanizePercentage)");
}

}  // namespace

TextTemplate::TextTemplate(std::string_view text, const Rule& rule) {
  std::size_t done = 0;
  for (std::size_t open = 0; (open = text.find("{{", done)) != std::string_view::npos;) {
    const std::size_t close = text.find("}}", open);
    if (close == std::string_view::npos) throw Mistake({open, 2}, "this `{{` has no `}}`");
    pieces_.push_back({Kind::text, std::string(text.substr(done, open - done))});
    done = close + 2;
    const std::string_view action = trim(text.substr(open + 2, close - open - 2));
    pieces_.push_back(at_place({open, done - open}, [&] { return parse_action(action, rule); }));
  }
  pieces_.push_back({Kind::text, std::string(text.substr(done))});
}

TextTemplate::Piece TextTemplate::parse_action(std::string_view action, const Rule& rule) {
  for (const std::string_view labels : {"$labels.", ".Labels."}) {
    if (action.starts_with(labels)) return parse_label(action.substr(labels.size()), rule);
  }
  for (const std::string_view value : {"$value", ".Value"}) {
    if (action == value) return {Kind::value, ""};
    if (action.ends_with(value)) return parse_format(trim(action.substr(0, action.size() - value.size())));
    if (!action.starts_with(value)) continue;
    const std::string_view pipeline = trim(action.substr(value.size()));
    if (pipeline.starts_with('|')) return parse_format(trim(pipeline.substr(1)));
  }
  refuse_action();
}

TextTemplate::Piece TextTemplate::parse_label(std::string_view name, const Rule& rule) {
  std::vector<std::string_view> names{"alertname"};
  if (name == "alertname") return {Kind::text, rule.name};
  if (std::holds_alternative<PairSet>(rule.subject)) {
    if (name == "a") return {Kind::a, ""};
    if (name == "b") return {Kind::b, ""};
    names.insert(names.end(), {"a", "b"});
  }
  for (const auto& [label, text] : rule.labels) {
    if (text.find("{{") != std::string::npos) continue;
    if (label == name) return {Kind::text, text};
    names.push_back(label);
  }
  throw Mistake(fmt::format("this rule has no label `{}`; the choices are {}", name, fmt::join(names, ", ")));
}

TextTemplate::Piece TextTemplate::parse_format(std::string_view function) {
  if (function == "humanize") return {Kind::humanized_value, ""};
  if (function == "humanizePercentage") return {Kind::percentage, ""};
  constexpr std::string_view printf_name = "printf";
  if (!function.starts_with(printf_name)) refuse_action();
  const std::string_view quoted = trim(function.substr(printf_name.size()));
  if (quoted.size() < 2 || !quoted.starts_with('"') || !quoted.ends_with('"')) refuse_action();
  const std::string format(quoted.substr(1, quoted.size() - 2));
  if (!is_number_format(format)) throw Mistake(R"(printf takes one %e, %f or %g here, as in printf "%.2f")");
  return {Kind::formatted_value, format};
}

std::string TextTemplate::render(std::string_view a, std::string_view b, std::optional<double> value) const {
  std::string text;
  for (const Piece& piece : pieces_) {
    switch (piece.kind) {
      case Kind::text:
        text += piece.text;
        break;
      case Kind::a:
        text += a;
        break;
      case Kind::b:
        text += b;
        break;
      default:
        text += value ? render_value(piece, *value) : "NaN";
    }
  }
  return text;
}

std::string TextTemplate::render_value(const Piece& piece, double value) {
  switch (piece.kind) {
    case Kind::formatted_value:
      return fmt::sprintf(piece.text, value);
    case Kind::humanized_value:
      return humanize(value);
    case Kind::percentage:
      return fmt::format("{:.4g}%", 100 * value);
    default:
      return fmt::to_string(value);
  }
}

}  // namespace cbmon
