#include "cbmon/rules.hpp"

#include <mutex>

#include "host/output/alert_format.hpp"
#include "host/output/summary.hpp"
#include "host/rules/load.hpp"

namespace cbmon {

struct Rules::Shared {
  RuleSet set;
  std::mutex mutex;
  std::unique_ptr<AlertFormat> json;  ///< made on first use
};

Rules::Rules(RuleSet set) : shared_(std::make_shared<Shared>()) { shared_->set = std::move(set); }

Rules Rules::load(const std::filesystem::path& path) { return Rules(load_rules(path)); }

Rules Rules::parse(const std::string& yaml, const std::filesystem::path& folder) {
  return Rules(parse_rules(yaml, folder));
}

std::string Rules::notes() const { return summarize_notes(set()); }

const std::string& Rules::name(const Alert& alert) const { return set().rules.at(alert.rule).name; }

std::string Rules::json(const Alert& alert) const {
  const std::scoped_lock lock(shared_->mutex);
  if (!shared_->json) shared_->json = json_format(set());
  const std::string_view line = shared_->json->line(alert);
  return std::string(line.substr(0, line.size() - 1));
}

const RuleSet& Rules::set() const { return shared_->set; }

}  // namespace cbmon
