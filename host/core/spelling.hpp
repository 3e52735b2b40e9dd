#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

namespace cbmon {

/// Gives the text behind a word's id, under Schema::every_word.
using Spelling = std::function<std::string_view(std::uint32_t word)>;

}  // namespace cbmon
