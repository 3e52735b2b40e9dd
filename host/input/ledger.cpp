#include "host/input/ledger.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cbmon/error.hpp"
#include "host/input/source.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {

Ledger::Ledger(const Fields& fields, const std::vector<std::string>& paths, const std::string& rejects_path,
               bool append_rejects)
    : fields_(fields),
      input_name_(paths.size() == 1 ? display_name(paths[0]) : "the inputs"),
      totals_(fields.names.size()) {
  if (!rejects_path.empty()) rejects_.emplace(rejects_path, paths, append_rejects);
}

void Ledger::start_file(const Layout& layout, std::uint64_t first_line) {
  constexpr std::size_t max_names = 300;
  file_ = layout.name;
  line_ = first_line;
  for (const std::string& name : layout.field_names) {
    if (field_names_.size() == max_names) break;
    if (std::ranges::find(field_names_, name) == field_names_.end()) field_names_.push_back(name);
  }
}

void Ledger::add(const Batch& batch, std::uint64_t bytes) {
  summary_.records += batch.records.size();
  summary_.bytes += bytes;
  any_parsed_ |= batch.any_parsed;
  times_occurring_twice_ += batch.times_occurring_twice;
  for (const Batch::LeftOut& record : batch.left_out) leave_out(record);
  for (std::size_t field = 0; field < totals_.size(); ++field) {
    const Batch::Tally& tally = batch.tallies[field];
    FieldTotals& totals = totals_[field];
    if (totals.words == 0 && tally.words > 0) {
      totals.first_word =
          fmt::format("\"{}\" at {}:{}", tally.first_word, file_, line_ + tally.first_word_line);
    }
    totals.present |= tally.present;
    totals.has_number |= tally.has_number;
    totals.words += tally.words;
  }
  line_ += batch.lines;
}

void Ledger::leave_out(const Batch::LeftOut& record) {
  constexpr std::size_t max_listed = 10;
  const Reject reject{file_, line_ + record.line, record.cause};
  if (summary_.first_rejects.size() < max_listed) summary_.first_rejects.push_back(reject);
  ++summary_.skipped;
  if (record.late) ++summary_.late;
  if (rejects_ && summary_.skipped > rejects_written_) {
    rejects_->write(reject, record.text);
    ++rejects_written_;
  }
}

void Ledger::start_again() {
  summary_ = {};
  times_occurring_twice_ = 0;
  totals_.assign(totals_.size(), {});
}

void Ledger::check_fields(bool read_whole, bool one_of_sites) {
  const auto is_time = [&](std::size_t field) { return std::ranges::count(fields_.time, field) != 0; };
  const auto is_of_use = [&](std::size_t field) { return !is_time(field) && totals_[field].present; };
  const bool may_lack_some = one_of_sites && std::ranges::any_of(fields_.required, is_of_use);
  for (const std::size_t field : fields_.required) {
    const FieldTotals& totals = totals_[field];
    const std::string name = excerpt(fields_.names[field]);
    if (!totals.present && may_lack_some && !is_time(field)) {
      summary_.notes.push_back(fmt::format("no record of this site has the field \"{}\"", name));
    } else if (!totals.present) {
      if (read_whole) throw UsageError(missing_field_message(fields_, field, input_name_, field_names_));
      summary_.notes.push_back(fmt::format("none of the first records has the field \"{}\"", name));
    }
    if (totals.words == 0) continue;
    if (read_whole && !totals.has_number) {
      throw UsageError(fmt::format("the field \"{}\" is used as a number but holds only words, such as {}",
                                   name, totals.first_word));
    }
    summary_.notes.push_back(
        fmt::format("words in the field \"{}\" count as missing values: {}, the first being {}", name,
                    totals.words, totals.first_word));
  }
}

ReadSummary Ledger::finish(bool read_whole, bool one_of_sites) {
  if (rejects_) rejects_->flush();
  if (any_parsed_) check_fields(read_whole, one_of_sites);
  if (summary_.records == 0 && summary_.skipped > summary_.late) refuse_unreadable(summary_);
  if (times_occurring_twice_ > 0) {
    summary_.notes.push_back(
        fmt::format("times in an hour that time_zone has twice, as clocks go back, were taken as the first: "
                    "{}; only an offset in the time can tell the two apart",
                    times_occurring_twice_));
  }
  summary_.has_node_field = totals_[fields_.node].present;
  return summary_;
}

void refuse_unreadable(const ReadSummary& summary) {
  const Reject& first = summary.first_rejects[0];
  throw UsageError(fmt::format("no record could be read; {}:{}: {}", first.file, first.line, first.cause));
}

}  // namespace cbmon
