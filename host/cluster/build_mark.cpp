#include "host/cluster/build_mark.hpp"

#include <fmt/core.h>

#include <Eigen/Core>
#include <algorithm>

#include "host/output/stats_json.hpp"
#include "host/state/format.hpp"

namespace cbmon::cluster {
namespace {

bool has_eigenvectors(const Expression& expression) {
  return expression.name == "pca_score" || std::ranges::any_of(expression.args, has_eigenvectors);
}

bool needs_eigenvectors(const Rule& rule) {
  const auto* expression = std::get_if<Expression>(&rule.subject);
  return expression != nullptr && has_eigenvectors(*expression);
}

}  // namespace

// Within a release, machines differ only in the last bit of a rounding, for which every zone has room. The
// exception is an eigenvector: where two eigenvalues are close, that bit can turn it anywhere.
std::uint32_t build_mark(const RuleSet& rules) {
  const std::uint32_t release = checksum_of(program_version());
  if (std::ranges::none_of(rules.rules, needs_eigenvectors)) return release;
  return checksum_of(fmt::format("{}.{}.{} {}", EIGEN_WORLD_VERSION, EIGEN_MAJOR_VERSION, EIGEN_MINOR_VERSION,
                                 Eigen::SimdInstructionSetsInUse()),
                     release);
}

}  // namespace cbmon::cluster
