#include "host/functions/statistic.hpp"

#include <map>
#include <string_view>

namespace cbmon::numeric {

std::unique_ptr<Statistic> make_statistic(const Expression& call, Needs& needs) {
  static const std::map<std::string_view, StatisticMaker*> makers{
      {"mean", make_mean},
      {"variance", make_variance},
      {"correlation", make_correlation},
      {"inner_product", make_inner_product},
      {"cosine", make_cosine},
      {"pca_score", make_pca_score},
  };
  return makers.at(call.name)(call.args, needs);
}

}  // namespace cbmon::numeric
