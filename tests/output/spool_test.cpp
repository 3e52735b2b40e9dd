#include "host/output/spool.hpp"

#include <gtest/gtest.h>

#include <system_error>

namespace cbmon {
namespace {

std::string released(Spool& spool) {
  const File file(std::tmpfile());
  spool.release(file.get());
  std::string text(std::ftell(file.get()), '\0');
  std::rewind(file.get());
  EXPECT_EQ(std::fread(text.data(), 1, text.size(), file.get()), text.size());
  return text;
}

TEST(Spool, KeepsTheOrderAcrossMemoryAndDisk) {
  Spool spool(100);
  std::string expected;
  for (int i = 0; i < 30'000; ++i) {
    spool.add(std::to_string(i));
    expected += std::to_string(i);
  }
  EXPECT_EQ(released(spool), expected);
  EXPECT_TRUE(spool.empty());
}

TEST(Spool, ForgetsWhatIsDiscarded) {
  Spool spool(4);
  spool.add("on disk");
  spool.add("mem");
  spool.discard();
  spool.add("right");
  EXPECT_EQ(released(spool), "right");
}

TEST(Spool, ReportsAFullDisk) {
  const File full(std::fopen("/dev/full", "w"));
  Spool spool;
  spool.add("alert");
  EXPECT_THROW(spool.release(full.get()), std::system_error);
}

}  // namespace
}  // namespace cbmon
