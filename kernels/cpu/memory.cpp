#include "kernels/cpu/memory.hpp"

#include <fmt/core.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <stdexcept>

namespace cbmon {

std::size_t host_memory_bytes() {
  const auto installed = static_cast<std::size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  std::size_t allowed = 0;
  return std::ifstream("/sys/fs/cgroup/memory.max") >> allowed ? std::min(installed, allowed) : installed;
}

HostMemory::~HostMemory() {
  if (data_ != nullptr) munmap(data_, bytes_);
}

void HostMemory::grow(std::size_t bytes) {
  if (bytes <= bytes_) return;
  void* grown = data_ == nullptr
                    ? mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0)
                    : mremap(data_, bytes_, bytes, MREMAP_MAYMOVE);
  if (grown == MAP_FAILED) {
    throw std::runtime_error(
        fmt::format("out of memory: the nodes' statistics need {} MiB more", ((bytes - bytes_) >> 20) + 1));
  }
  madvise(grown, bytes, MADV_HUGEPAGE);
  data_ = grown;
  bytes_ = bytes;
}

}  // namespace cbmon
