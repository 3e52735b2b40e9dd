#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "host/rules/rules.hpp"

namespace cbmon {

/// The value of a label or an annotation, with Prometheus's `{{ $labels.name }}` and `{{ $value }}`.
/// The value may go through `printf "%.2f"`, `humanize` or `humanizePercentage`.
class TextTemplate {
 public:
  /// `rule` decides which labels exist. Throws Mistake.
  TextTemplate(std::string_view text, const Rule& rule);

  /// `a` and `b` are the keywords of a pair. An undefined value is written as NaN.
  [[nodiscard]] std::string render(std::string_view a, std::string_view b, std::optional<double> value) const;

 private:
  enum class Kind : std::uint8_t { text, a, b, value, formatted_value, humanized_value, percentage };
  struct Piece {
    Kind kind;
    std::string text;  ///< or a printf format
  };

  static Piece parse_action(std::string_view action, const Rule& rule);
  static Piece parse_label(std::string_view name, const Rule& rule);
  static Piece parse_format(std::string_view function);
  static std::string render_value(const Piece& piece, double value);

  std::vector<Piece> pieces_;
};

}  // namespace cbmon
