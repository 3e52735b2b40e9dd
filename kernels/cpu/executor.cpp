#include "kernels/cpu/executor.hpp"

namespace cbmon {
namespace {

void append_nonzero(const std::uint32_t* words, std::size_t first, std::size_t last, std::vector<Hit>& hits) {
  constexpr std::size_t run = 16;
  for (std::size_t start = first; start < last; start += run) {
    if (start + run <= last) {
      std::uint32_t any = 0;
      for (std::size_t i = 0; i < run; ++i) any |= words[start + i];
      if (any == 0) continue;
    }
    for (std::size_t i = start; i < std::min(start + run, last); ++i) {
      if (words[i] != 0) hits.push_back({static_cast<std::uint32_t>(i), words[i]});
    }
  }
}

}  // namespace

void CpuExecutor::select_nonzero(const std::uint32_t* words, std::size_t count, std::vector<Hit>& hits) {
  constexpr std::size_t part_size = std::size_t{1} << 17;
  hits.clear();
  if (count <= part_size) return append_nonzero(words, 0, count, hits);

  std::vector<std::vector<Hit>> parts((count + part_size - 1) / part_size);
  parallel_ranges(parts.size(), 1, [&](std::size_t first, std::size_t last) {
    for (std::size_t part = first; part < last; ++part) {
      append_nonzero(words, part * part_size, std::min(count, (part + 1) * part_size), parts[part]);
    }
  });
  for (const auto& part : parts) hits.insert(hits.end(), part.begin(), part.end());
}

}  // namespace cbmon
