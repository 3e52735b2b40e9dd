#include "host/functions/zone.hpp"

#include <algorithm>
#include <cmath>

namespace cbmon::numeric {
namespace {

template <class T>
std::uint32_t end_of(const std::vector<T>& array) {
  return static_cast<std::uint32_t>(array.size());
}

Convex term_of(ZoneTerm::Kind kind, std::vector<Form> vector, Form g) {
  Convex f;
  f.terms.push_back({kind, std::move(vector), std::move(g)});
  return f;
}

std::vector<Rounded> with_sizes(std::span<const double> point) {
  std::vector<Rounded> rounded;
  rounded.reserve(point.size());
  for (const double value : point) rounded.push_back({value, std::abs(value)});
  return rounded;
}

}  // namespace

Form operator+(Form a, const Form& b) {
  a.entries.insert(a.entries.end(), b.entries.begin(), b.entries.end());
  return a;
}

Form operator-(Form a, const Form& b) { return std::move(a) + -1.0 * b; }

Form operator*(double factor, Form a) {
  if (factor == 0) return {};
  for (ZoneEntry& entry : a.entries) {
    entry.coefficient = {entry.coefficient.value * factor, entry.coefficient.size * std::abs(factor)};
  }
  return a;
}

Convex operator+(Convex a, const Convex& b) {
  a.linear = std::move(a.linear) + b.linear;
  a.terms.insert(a.terms.end(), b.terms.begin(), b.terms.end());
  return a;
}

Convex operator*(double factor, Convex a) {
  if (factor == 0) return {};
  a.linear = factor * std::move(a.linear);
  for (Convex::Term& term : a.terms) term.weight *= factor;
  return a;
}

Convex root(std::vector<Form> vector, Form g) {
  return term_of(ZoneTerm::Kind::root, std::move(vector), std::move(g));
}

Convex square_over(std::vector<Form> vector, Form g) {
  return term_of(ZoneTerm::Kind::square_over, std::move(vector), std::move(g));
}

Convex huber(std::vector<Form> vector, Form g) {
  return term_of(ZoneTerm::Kind::huber, std::move(vector), std::move(g));
}

void Zone::require(const Convex& f) {
  add_sum(f);
  close_piece(1);
}

void Zone::require_cone(const Convex& s, const Convex& minus_a, const Convex& minus_b) {
  add_sum(s);
  add_sum(minus_a);
  add_sum(minus_b);
  close_piece(3);
}

bool Zone::centre_on(std::span<const double> point) {
  // Long sums round more often than the usual margin allows for.
  constexpr double covered_entries = 4096;
  const double excess = std::max(1.0, static_cast<double>(arrays_.entries.size()) / covered_entries);
  for (ZoneEntry& entry : arrays_.entries) entry.coefficient.size *= excess;

  const std::vector<Rounded> rounded = with_sizes(point);
  for (ZonePiece& piece : arrays_.pieces) {
    piece.weight /= -zone_bounds::piece(arrays_.view(), piece, rounded.data());
    if (!(piece.weight > 0 && piece.weight < HUGE_VAL)) return false;
  }
  return true;
}

double Zone::phi(std::span<const double> point) const { return phi(with_sizes(point)); }

ZoneRange Zone::add_form(Form form) {
  std::ranges::stable_sort(form.entries, {}, &ZoneEntry::coordinate);
  std::vector<ZoneEntry>& entries = arrays_.entries;
  const std::uint32_t first = end_of(entries);
  for (const ZoneEntry& entry : form.entries) {
    if (entries.size() == first || entries.back().coordinate != entry.coordinate) {
      entries.push_back(entry);
    } else {
      entries.back().coefficient.value += entry.coefficient.value;
      entries.back().coefficient.size += entry.coefficient.size;
    }
  }
  return {first, end_of(entries)};
}

void Zone::add_sum(const Convex& f) {
  const std::uint32_t first_term = end_of(arrays_.terms);
  for (const Convex::Term& term : f.terms) {
    const std::uint32_t first_form = end_of(arrays_.forms);
    for (const Form& form : term.vector) arrays_.forms.push_back(add_form(form));
    arrays_.terms.push_back({term.kind, {first_form, end_of(arrays_.forms)}, add_form(term.g), term.weight});
  }
  arrays_.sums.push_back({add_form(f.linear), {first_term, end_of(arrays_.terms)}});
}

void Zone::close_piece(std::uint32_t sums) {
  arrays_.pieces.push_back({{end_of(arrays_.sums) - sums, end_of(arrays_.sums)}});
}

}  // namespace cbmon::numeric
