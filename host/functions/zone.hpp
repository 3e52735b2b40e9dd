#pragma once

#include <span>
#include <vector>

#include "host/functions/needs.hpp"
#include "kernels/numeric/zone_arrays.hpp"

namespace cbmon::numeric {

/// A linear function of the sums. Each coefficient keeps the size of what was added up to make it, so that
/// cancellation widens the margin of the local test.
struct Form {
  std::vector<ZoneEntry> entries;  ///< a coordinate may occur more than once

  static Form of(Coordinate coordinate) { return {{{{1, 1}, coordinate}}}; }
};

Form operator+(Form a, const Form& b);
Form operator-(Form a, const Form& b);
Form operator*(double factor, Form a);

/// A form plus convex terms; ZoneTerm::Kind gives their formulas.
struct Convex {
  struct Term {
    ZoneTerm::Kind kind = ZoneTerm::Kind::root;
    std::vector<Form> vector;
    Form g;
    double weight = 1;
  };

  Convex(Form form = {}) : linear(std::move(form)) {}

  Form linear;
  std::vector<Term> terms;
};

Convex operator+(Convex a, const Convex& b);
/// A negative factor makes the terms concave: it is then for the caller to show that the piece is convex.
Convex operator*(double factor, Convex a);

Convex root(std::vector<Form> vector, Form g = {});
Convex square_over(std::vector<Form> vector, Form g);
Convex huber(std::vector<Form> vector, Form g);

/// A convex cone in the space of a function's sums: the points that meet all requirements.
class Zone {
 public:
  /// Requires f < 0.
  void require(const Convex& f);
  /// Requires a > 0, b > 0 and s < sqrt(a b).
  void require_cone(const Convex& s, const Convex& minus_a, const Convex& minus_b);

  /// The last step: scales the requirements so that each has phi = -1 at `point`. False if `point` is
  /// outside.
  [[nodiscard]] bool centre_on(std::span<const double> point);

  /// Negative only inside the zone.
  [[nodiscard]] double phi(std::span<const Rounded> point) const {
    return zone_phi(arrays_.view(), point.data());
  }
  [[nodiscard]] double phi(std::span<const double> point) const;

  [[nodiscard]] const ZoneArrays& arrays() const { return arrays_; }

 private:
  ZoneRange add_form(Form form);
  void add_sum(const Convex& f);
  void close_piece(std::uint32_t sums);

  ZoneArrays arrays_;
};

}  // namespace cbmon::numeric
