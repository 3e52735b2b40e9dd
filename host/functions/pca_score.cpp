#include <Eigen/Eigenvalues>
#include <algorithm>

#include "host/functions/scatter.hpp"
#include "host/functions/statistic.hpp"

namespace cbmon::numeric {
namespace {

using Matrix = Eigen::MatrixXd;
using Solver = Eigen::SelfAdjointEigenSolver<Matrix>;
using Eigen::Index;

// The solver's error in a sum of eigenvalues, as a share of the trace, is well below this.
constexpr double solver_error = 1e-13;

class PcaScore final : public Statistic {
 public:
  PcaScore(Arguments args, Needs& needs)
      : scatter_(args[0].args, needs),
        size_(static_cast<Index>(scatter_.size())),
        rank_(static_cast<Index>(args[1].number)) {}

  [[nodiscard]] double value(std::span<const double> sums) const override {
    return score(symmetric([&](Index i, Index j) { return scatter_.spread(sums, i, j); }));
  }

  [[nodiscard]] Interval value(std::span<const Interval> sums) const override {
    double widths = 0;
    const Matrix spread = symmetric([&](Index i, Index j) {
      const Interval entry = scatter_.spread(sums, i, j);
      widths += entry.width();
      return entry.middle();
    });
    // No sum of eigenvalues moves by more than all entries together.
    const double trace = spread.trace();
    if (!(trace > 2 * widths)) return Interval::unknown();
    const double error = 4 * widths / trace + 2 * solver_error;
    const double middle = score(spread);
    return {middle - error, middle + error};
  }

  [[nodiscard]] Fraction value(std::span<const Fraction> sums) const override {
    Fraction trace = scatter_.spread(sums, 0, 0);
    for (Index i = 1; i < size_; ++i) trace = trace + scatter_.spread(sums, i, i);
    return Fraction(score(
        symmetric([&](Index i, Index j) { return (scatter_.spread(sums, i, j) / trace).to_double(); })));
  }

  // M is the scatter matrix about the reference's means, D the sum of the deviations from them, and P
  // projects on the reference's principal components. n times the covariance matrix is C = M - D D' / n.
  void keep(Bound bound, Reference reference, Zone& zone) const override {
    const double n0 = reference[count_coordinate];
    const Matrix covariance =
        symmetric([&](Index i, Index j) { return scatter_.spread(reference, i, j) / (n0 * n0); });
    const Solver solver(covariance);
    const Matrix components = solver.eigenvectors().rightCols(rank_);
    const Form n = Form::of(count_coordinate);
    const Form trace = inner(reference, Matrix::Identity(size_, size_));
    const Form principal = inner(reference, components * components.transpose());
    if (bound.side == Bound::Side::above) {
      // The best components hold at least what those of the reference do.
      zone.require(bound.level * trace - principal +
                   (1 - bound.level) * square_over(shifts(reference, components), n));
      return;
    }
    // They hold no more of C than of M.
    const double room = (bound.level - score(covariance)) * covariance.trace();
    zone.require(most_held(reference, covariance, solver.eigenvalues(), room, principal) +
                 -bound.level * trace +
                 bound.level * square_over(shifts(reference, Matrix::Identity(size_, size_)), n));
  }

  [[nodiscard]] Range range() const override { return {0, 1}; }
  [[nodiscard]] Undefined why_undefined() const override { return Undefined::constant; }

 private:
  template <class Entry>
  [[nodiscard]] Matrix symmetric(const Entry& entry) const {
    Matrix matrix(size_, size_);
    for (Index i = 0; i < size_; ++i) {
      for (Index j = 0; j <= i; ++j) matrix(i, j) = matrix(j, i) = entry(i, j);
    }
    return matrix;
  }

  [[nodiscard]] double score(const Matrix& spread) const {
    const double trace = spread.trace();
    if (!(trace > 0) || !spread.allFinite()) return std::nan("");
    const double rest =
        Solver(spread, Eigen::EigenvaluesOnly).eigenvalues().head(size_ - rank_).sum() / trace;
    return rest < solver_error ? 1 : 1 - rest;  // data that lies in the components scores exactly 1
  }

  // The inner product of M and `weights`.
  [[nodiscard]] Form inner(Reference reference, const Matrix& weights) const {
    Form total;
    for (Index i = 0; i < size_; ++i) {
      for (Index j = 0; j <= i; ++j) {
        total = std::move(total) + (i == j ? 1 : 2) * weights(i, j) * scatter_.centred(reference, i, j);
      }
    }
    return total;
  }

  // D along each column of `directions`.
  [[nodiscard]] std::vector<Form> shifts(Reference reference, const Matrix& directions) const {
    std::vector<Form> forms(directions.cols());
    for (Index k = 0; k < directions.cols(); ++k) {
      for (Index i = 0; i < size_; ++i) {
        forms[k] = std::move(forms[k]) + directions(i, k) * scatter_.centred(reference, i);
      }
    }
    return forms;
  }

  // At least the sum of the greatest eigenvalues of M, from the length of E = M - n * `covariance` less its
  // trace. Of two such bounds, it takes the one that lets E go further before it has used up `room`.
  [[nodiscard]] Convex most_held(Reference reference, const Matrix& covariance,
                                 const Eigen::VectorXd& eigenvalues, double room,
                                 const Form& principal) const {
    if (rank_ == size_) return principal;
    const Form n = Form::of(count_coordinate);
    const auto size = static_cast<double>(size_);
    const auto rank = static_cast<double>(rank_);
    const Form growth = inner(reference, Matrix::Identity(size_, size_)) - covariance.trace() * n;
    std::vector<Form> change;
    for (Index i = 0; i < size_; ++i) {
      for (Index j = 0; j <= i; ++j) {
        const Form entry = scatter_.centred(reference, i, j) - covariance(i, j) * n;
        change.push_back(i == j ? entry - 1 / size * growth : std::sqrt(2.0) * entry);
      }
    }
    // Turning the components by t, at most `turn`, gains at most t |E| and costs at least gap t^2 / 2.
    const double gap = eigenvalues(size_ - rank_) - eigenvalues(size_ - rank_ - 1);
    const double turn = std::sqrt(2 * std::min(rank, size - rank));
    const double turned_reach =
        room < gap * turn * turn / 2 ? std::sqrt(2 * gap * room) : room / turn + gap * turn / 2;
    // Whatever the gap, the greatest eigenvalues of M are at most those of the reference plus those of E.
    const double slope = std::sqrt(rank * (size - rank) / size);
    if (turned_reach > room / slope) return principal + turn * huber(std::move(change), gap * turn * n);
    return eigenvalues.tail(rank_).sum() * n + rank / size * growth + slope * root(std::move(change));
  }

  Scatter scatter_;
  Index size_;
  Index rank_;
};

}  // namespace

std::unique_ptr<Statistic> make_pca_score(Arguments args, Needs& needs) {
  return std::make_unique<PcaScore>(args, needs);
}

}  // namespace cbmon::numeric
