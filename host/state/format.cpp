#include "host/state/format.hpp"

#include <fmt/core.h>
#include <zlib.h>

#include <cereal/archives/portable_binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>
#include <sstream>
#include <stdexcept>

namespace cbmon {

template <class Archive>
void serialize(Archive& archive, Records& it) {
  archive(it.time, it.node, it.word_start, it.words, it.values, it.passes);
}
template <class Archive>
void serialize(Archive& archive, SavedCondition& it) {
  archive(it.a, it.b, it.firing, it.holds, it.since, it.deadline);
}
template <class Archive>
void serialize(Archive& archive, SavedRule& it) {
  archive(it.identity, it.generation, it.origin, it.conditions);
}
template <class Archive>
void serialize(Archive& archive, Progress& it) {
  archive(it.ticks_in_records, it.tick_length, it.generation, it.records, it.closed, it.decided, it.rules);
}
template <class Archive>
void serialize(Archive& archive, SavedInput& it) {
  archive(it.bytes, it.line, it.head_size, it.head_checksum);
  archive(it.front.latest, it.front.streak, it.front.earliest_of_streak, it.front.ahead);
}
template <class Archive>
void serialize(Archive& archive, FiringAlert& it) {
  archive(it.rule, it.line, it.started, it.resolution, it.held_until);
}
template <class Archive>
void serialize(Archive& archive, SavedSite& it) {
  archive(it.retired, it.joined, it.lineage, it.incomplete_until);
}
/// The part that all versions have.
template <class Archive>
void serialize(Archive& archive, Checkpoint& it) {
  archive(it.progress, it.inputs);
  archive(it.announcements.firing, it.announcements.hold_until, it.announcements.unsent);
}

namespace {

constexpr std::string_view heading = "cbmon state ";
constexpr int latest_version = 2;

/// "cbmon state VERSION CHECKSUM"
std::string first_line_for(int version, std::string_view body) {
  return fmt::format("{}{} {:08x}\n", heading, version, checksum_of(body));
}

std::vector<std::string> names_from(const std::deque<std::string>& names, std::size_t first) {
  return {names.begin() + static_cast<std::ptrdiff_t>(first), names.end()};
}

}  // namespace

std::uint32_t checksum_of(std::string_view bytes, std::uint32_t before) {
  if (bytes.empty()) return before;
  return static_cast<std::uint32_t>(
      crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

std::string encode_checkpoint(const std::string& owner, const Checkpoint& checkpoint,
                              const HistoryNames& names, const LogExtent& log) {
  std::ostringstream body;
  cereal::PortableBinaryOutputArchive archive(body);
  archive(log.number, log.bytes, log.checksum, names.keywords, names.numbers, names.tests, checkpoint);
  archive(owner, checkpoint.lineage, checkpoint.sites, checkpoint.ending);
  return first_line_for(latest_version, body.view()).append(body.view());
}

LogExtent decode_checkpoint(const std::string& bytes, Snapshot& snapshot) {
  const std::size_t body_start = bytes.find('\n') + 1;
  if (!bytes.starts_with(heading) || body_start == 0) throw std::runtime_error("it is damaged");
  int version = latest_version;
  while (version > 0 && !bytes.starts_with(fmt::format("{}{} ", heading, version))) --version;
  if (version == 0) throw std::runtime_error("it is damaged, or was written by a later version of cbmon");
  std::istringstream body(bytes.substr(body_start));
  if (!bytes.starts_with(first_line_for(version, body.view())))
    throw std::runtime_error("it is damaged (the checksum is wrong)");

  cereal::PortableBinaryInputArchive archive(body);
  LogExtent log;
  HistoryNames& names = snapshot.history.names;
  Checkpoint& checkpoint = snapshot.checkpoint;
  archive(log.number, log.bytes, log.checksum, names.keywords, names.numbers, names.tests, checkpoint);
  snapshot.owner = "run";
  if (version >= 2) archive(snapshot.owner, checkpoint.lineage, checkpoint.sites, checkpoint.ending);
  return log;
}

std::string encode_additions(const History& history, LogCursor& cursor) {
  const HistoryNames& names = history.names;
  const std::uint64_t stretches = history.stretches.size() - cursor.stretches;
  if (stretches == 0 && names.nodes.size() == cursor.nodes && names.words.size() == cursor.words) return {};
  std::ostringstream piece;
  cereal::PortableBinaryOutputArchive archive(piece);
  archive(names_from(names.nodes, cursor.nodes), names_from(names.words, cursor.words), stretches);
  for (std::size_t i = cursor.stretches; i < history.stretches.size(); ++i)
    archive(history.stretches[i].generation, *history.stretches[i].records);
  cursor = {names.nodes.size(), names.words.size(), history.stretches.size()};
  return std::move(piece).str();
}

void decode_log(std::string bytes, const LogExtent& log, History& history) {
  if (bytes.size() < log.bytes) throw std::runtime_error("it is damaged (cut off)");
  bytes.resize(log.bytes);  // the rest is of a save that did not finish
  if (checksum_of(bytes) != log.checksum) throw std::runtime_error("it is damaged (the checksum is wrong)");

  HistoryNames& names = history.names;
  for (std::istringstream pieces(std::move(bytes)); pieces.peek() != EOF;) {
    cereal::PortableBinaryInputArchive archive(pieces);
    std::vector<std::string> nodes;
    std::vector<std::string> words;
    std::uint64_t stretches = 0;
    archive(nodes, words, stretches);
    names.nodes.insert(names.nodes.end(), nodes.begin(), nodes.end());
    names.words.insert(names.words.end(), words.begin(), words.end());
    for (; stretches > 0; --stretches) {
      auto records = std::make_shared<Records>();
      records->value_width = names.numbers.size();
      records->test_width = names.tests.size();
      std::uint32_t generation = 0;
      archive(generation, *records);
      history.stretches.push_back({generation, std::move(records)});
    }
  }
}

}  // namespace cbmon
