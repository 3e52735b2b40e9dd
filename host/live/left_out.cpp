#include "host/live/left_out.hpp"

#include <fmt/core.h>

#include "host/text/unicode.hpp"

namespace cbmon {

LeftOutLog::LeftOutLog(const RunOptions& run, bool append, ReadSummary& summary) : summary_(summary) {
  if (!run.reader.rejects_path.empty()) rejects_.emplace(run.reader.rejects_path, run.inputs, append);
}

void LeftOutLog::add(const LiveInput& input, const Fields& fields) {
  constexpr std::size_t max_listed = 10;
  constexpr std::chrono::seconds report_every(10);
  const auto now = std::chrono::steady_clock::now();
  for (const Batch::LeftOut& record : input.batch().left_out) {
    const Reject reject{input.layout().name, input.batch_line() + record.line, record.cause};
    ++summary_.skipped;
    if (record.late) ++summary_.late;
    if (rejects_) rejects_->write(reject, record.text);
    const bool listed = summary_.first_rejects.size() < max_listed;
    if (listed) summary_.first_rejects.push_back(reject);
    if (!listed && now - last_report_ < report_every) continue;
    last_report_ = now;
    fmt::print(stderr, "warning: {}:{}: {} ({} left out so far)\n", reject.file, reject.line, reject.cause,
               summary_.skipped);
  }
  if (rejects_) rejects_->flush();
  report_words(input, fields);
}

void LeftOutLog::report_words(const LiveInput& input, const Fields& fields) {
  for (std::size_t field = 0; field < fields.names.size(); ++field) {
    const Batch::Tally& tally = input.batch().tallies[field];
    if (tally.words == 0 || !fields_with_words_.insert(fields.names[field]).second) continue;
    fmt::print(stderr, "note: {}:{}: words in the field \"{}\", such as \"{}\", count as missing values\n",
               input.layout().name, input.batch_line() + tally.first_word_line, excerpt(fields.names[field]),
               tally.first_word);
  }
}

void LeftOutLog::check_fields(const LiveInput& input, const Fields& fields) {
  const Layout& layout = input.layout();
  for (const std::size_t field : fields.required) {
    if (!input.batch().tallies[field].present)
      fmt::print(stderr, "warning: so far, in {}\n",
                 missing_field_message(fields, field, layout.name, layout.field_names));
  }
}

}  // namespace cbmon
