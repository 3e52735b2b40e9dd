// Times one job through the library, for bench/survey. Prints wall seconds, CPU seconds and the alerts'
// number.
//
// usage: library_bench RULES INPUT PROTOCOL NODES BATCH
//
// A BATCH of 0 is monitor_files. Otherwise INPUT has tabs between a Unix time, a node, a text and any
// numbers, under a header. It is read first, and what is timed is filling batches of that size and pushing
// them.

#include <cbmon/cbmon.hpp>
#include <ctime>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

namespace {

struct Record {
  cbmon::Timestamp time;
  std::string node;
  std::string text;
  std::vector<cbmon::Field> fields;
};

std::vector<std::string> cells_of(const std::string& line) {
  std::vector<std::string> cells;
  std::istringstream stream(line);
  for (std::string cell; std::getline(stream, cell, '\t');) cells.push_back(cell);
  return cells;
}

/// The fields' names point into `header`.
std::vector<Record> read_records(const std::string& path, std::vector<std::string>& header) {
  std::ifstream file(path);
  std::string line;
  std::getline(file, line);
  header = cells_of(line);
  std::vector<Record> records;
  while (std::getline(file, line)) {
    const std::vector<std::string> cells = cells_of(line + '\t');
    Record record{
        cbmon::Timestamp(std::chrono::seconds(std::stoll(cells.at(0)))), cells.at(1), cells.at(2), {}};
    for (std::size_t i = 3; i < cells.size(); ++i)
      record.fields.push_back({header.at(i), std::stod(cells[i])});
    records.push_back(std::move(record));
  }
  return records;
}

void push_all(cbmon::Monitor monitor, const std::vector<Record>& records, std::size_t batch_size) {
  cbmon::RecordBatch batch;
  for (const Record& record : records) {
    batch.add(record.time, record.node, record.text, record.fields);
    if (batch.size() < batch_size) continue;
    monitor.push(batch);
    batch.clear();
  }
  monitor.push(batch);
  monitor.finish();
}

void time_job(const std::vector<std::string>& args) {
  using cbmon::Protocol;
  const std::map<std::string, Protocol> protocols = {
      {"auto", Protocol::automatic}, {"cb", Protocol::cb},           {"cb-lazy", Protocol::cb_lazy},
      {"fgm", Protocol::fgm},        {"forward", Protocol::forward}, {"naive", Protocol::naive}};
  const cbmon::Options options{.protocol = protocols.at(args[2]),
                               .nodes = static_cast<std::uint32_t>(std::stoul(args[3]))};
  const std::size_t batch_size = std::stoul(args[4]);
  std::vector<std::string> header;
  const std::vector<Record> records = batch_size == 0 ? std::vector<Record>() : read_records(args[1], header);

  const auto start = std::chrono::steady_clock::now();
  const std::clock_t cpu_start = std::clock();
  const auto rules = cbmon::Rules::load(args[0]);
  std::size_t alerts = 0;
  const auto count = [&](const cbmon::Alert& /*alert*/) { ++alerts; };
  if (batch_size == 0)
    cbmon::monitor_files(rules, {args[1]}, count, options);
  else
    push_all(cbmon::Monitor(rules, count, options), records, batch_size);
  std::cout << std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() << ' '
            << static_cast<double>(std::clock() - cpu_start) / CLOCKS_PER_SEC << ' ' << alerts << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  try {
    if (argc != 6) throw cbmon::UsageError("usage: library_bench RULES INPUT PROTOCOL NODES BATCH");
    time_job({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}
