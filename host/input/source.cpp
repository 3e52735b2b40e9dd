#include "host/input/source.hpp"

#include <fmt/core.h>
#include <unicode/ucnv.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "cbmon/error.hpp"
#include "host/input/file.hpp"
#include "host/text/unicode.hpp"

namespace cbmon {
namespace {

using namespace std::string_view_literals;

class FileSource final : public Source {
 public:
  explicit FileSource(const std::string& path)
      : name_(display_name(path)), file_(path == "-" ? stdin : std::fopen(path.c_str(), "rb")) {
    if (!file_) fail();
  }

  std::size_t read(std::span<char> buffer) override {
    const std::size_t size = std::fread(buffer.data(), 1, buffer.size(), file_.get());
    if (std::ferror(file_.get()) != 0) fail();
    position_ += size;
    return size;
  }
  [[nodiscard]] std::uint64_t file_position() const override { return position_; }
  [[nodiscard]] std::string damage() const override { return {}; }

 private:
  [[noreturn]] void fail() const {
    throw UsageError(fmt::format("cannot read {}: {}", name_, std::generic_category().message(errno)));
  }

  std::string name_;
  File file_;
  std::uint64_t position_ = 0;
};

/// Bytes in memory, and then those of another source, if there is one.
class Prefixed final : public Source {
 public:
  Prefixed(std::string bytes, std::unique_ptr<Source> rest)
      : bytes_(std::move(bytes)), rest_(std::move(rest)) {}

  std::size_t read(std::span<char> buffer) override {
    const std::size_t size = bytes_.copy(buffer.data(), buffer.size(), position_);
    position_ += size;
    return size + (rest_ ? rest_->read(buffer.subspan(size)) : 0);
  }
  [[nodiscard]] std::uint64_t file_position() const override {
    return position_ + (rest_ ? rest_->file_position() : 0);
  }
  [[nodiscard]] std::string damage() const override { return {}; }

 private:
  std::string bytes_;
  std::size_t position_ = 0;
  std::unique_ptr<Source> rest_;
};

/// Shows the first bytes of a stream without using them up.
class Peek final : public Source {
 public:
  explicit Peek(std::unique_ptr<Source> inner) : inner_(std::move(inner)), head_(8, '\0') {
    head_.resize(inner_->read(head_));
  }

  [[nodiscard]] std::string_view head() const { return head_; }
  void skip(std::size_t bytes) { head_.erase(0, bytes); }

  std::size_t read(std::span<char> buffer) override {
    const std::size_t size = head_.copy(buffer.data(), buffer.size());
    skip(size);
    return size + inner_->read(buffer.subspan(size));
  }
  [[nodiscard]] std::uint64_t file_position() const override { return inner_->file_position(); }
  [[nodiscard]] std::string damage() const override { return inner_->damage(); }

 private:
  std::unique_ptr<Source> inner_;
  std::string head_;
};

/// Drives a library's streaming decoder.
class Decoder : public Source {
 public:
  explicit Decoder(std::unique_ptr<Source> inner) : inner_(std::move(inner)), storage_(128 << 10) {}

  std::size_t read(std::span<char> buffer) final {
    std::span<char> room = buffer;
    while (!room.empty() && damage_.empty()) {
      if (input_.empty()) input_ = {storage_.data(), inner_->read(storage_)};
      const std::size_t before = input_.size() + room.size();
      const Step step = decode(input_, room);
      if (step.error != nullptr) {
        damage_ = fmt::format("the file is damaged ({})", step.error);
      } else if (input_.size() + room.size() != before) {
        may_end_ = step.may_end;
      } else {
        if (!may_end_) damage_ = "the file is cut off";
        break;
      }
    }
    return buffer.size() - room.size();
  }
  [[nodiscard]] std::uint64_t file_position() const final { return inner_->file_position(); }
  [[nodiscard]] std::string damage() const final { return damage_.empty() ? inner_->damage() : damage_; }

 protected:
  struct Step {
    bool may_end = false;  ///< whether a whole file can end here
    const char* error = nullptr;
  };
  /// Decodes what it can, and shortens both spans by what it used.
  virtual Step decode(std::span<char>& input, std::span<char>& room) = 0;

 private:
  std::unique_ptr<Source> inner_;
  std::vector<char> storage_;
  std::span<char> input_;
  bool may_end_ = true;
  std::string damage_;
};

class Gzip final : public Decoder {
 public:
  explicit Gzip(std::unique_ptr<Source> inner) : Decoder(std::move(inner)) {
    constexpr int expect_gzip_header = 16;
    if (inflateInit2(&stream_, MAX_WBITS + expect_gzip_header) != Z_OK) throw std::bad_alloc();
  }
  ~Gzip() override { inflateEnd(&stream_); }

 private:
  Step decode(std::span<char>& input, std::span<char>& room) override {
    stream_.next_in = reinterpret_cast<Bytef*>(input.data());
    stream_.avail_in = static_cast<uInt>(input.size());
    stream_.next_out = reinterpret_cast<Bytef*>(room.data());
    stream_.avail_out = static_cast<uInt>(room.size());
    const int status = inflate(&stream_, Z_NO_FLUSH);
    input = input.last(stream_.avail_in);
    room = room.last(stream_.avail_out);
    if (status == Z_OK || status == Z_BUF_ERROR) return {};
    if (status != Z_STREAM_END) return {.error = stream_.msg != nullptr ? stream_.msg : zError(status)};
    inflateReset(&stream_);  // archives may be joined end to end
    return {.may_end = true};
  }

  z_stream stream_{};
};

class Zstd final : public Decoder {
 public:
  explicit Zstd(std::unique_ptr<Source> inner) : Decoder(std::move(inner)) {
    if (!context_) throw std::bad_alloc();
  }

 private:
  Step decode(std::span<char>& input, std::span<char>& room) override {
    ZSTD_inBuffer from{input.data(), input.size(), 0};
    ZSTD_outBuffer to{room.data(), room.size(), 0};
    const std::size_t status = ZSTD_decompressStream(context_.get(), &to, &from);
    input = input.subspan(from.pos);
    room = room.subspan(to.pos);
    if (ZSTD_isError(status) != 0) return {.error = ZSTD_getErrorName(status)};
    return {.may_end = status == 0};
  }

  std::unique_ptr<ZSTD_DCtx, decltype(&ZSTD_freeDCtx)> context_{ZSTD_createDCtx(), ZSTD_freeDCtx};
};

/// From the encoding that a byte-order mark names, such as UTF-16, to UTF-8.
class Recoder final : public Decoder {
 public:
  Recoder(std::unique_ptr<Source> inner, const char* encoding) : Decoder(std::move(inner)) {
    UErrorCode status = U_ZERO_ERROR;
    from_.adoptInstead(ucnv_open(encoding, &status));
    to_.adoptInstead(ucnv_open("UTF-8", &status));
    if (U_FAILURE(status) != 0) throw std::runtime_error(fmt::format("ICU: {}", u_errorName(status)));
  }

 private:
  Step decode(std::span<char>& input, std::span<char>& room) override {
    const char* from = input.data();
    char* to = room.data();
    UErrorCode status = U_ZERO_ERROR;
    ucnv_convertEx(to_.getAlias(), from_.getAlias(), &to, to + room.size(), &from, from + input.size(),
                   pivot_.data(), &pivot_from_, &pivot_to_, pivot_.data() + pivot_.size(), /*reset=*/0,
                   /*flush=*/0, &status);
    input = input.subspan(from - input.data());
    room = room.subspan(to - room.data());
    if (U_FAILURE(status) != 0 && status != U_BUFFER_OVERFLOW_ERROR) return {.error = u_errorName(status)};
    return {.may_end = true};
  }

  icu::LocalUConverterPointer from_;
  icu::LocalUConverterPointer to_;
  std::array<UChar, 1024> pivot_{};
  UChar* pivot_from_ = pivot_.data();
  UChar* pivot_to_ = pivot_.data();
};

bool is_gzip(std::string_view head) { return head.starts_with("\x1F\x8B"); }

/// A frame of data, or the skippable one with which pzstd starts.
bool is_zstd(std::string_view head) {
  return head.starts_with("\x28\xB5\x2F\xFD") || head.starts_with("P*M\x18");
}

void refuse_other_formats(const std::string& path, std::string_view head) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> formats{{
      {"PK\3\4", "a ZIP archive or a spreadsheet; unpack it, or save it as CSV"},
      {"\xD0\xCF\x11\xE0", "a spreadsheet; save it as CSV"},
      {"PAR1\x15", "a Parquet file; export it as CSV or JSON Lines"},
      {"\3757zXZ", "compressed with xz; pipe it through xzcat"},
      {"BZh9", "compressed with bzip2; pipe it through bzcat"},
  }};
  for (const auto& [magic, advice] : formats) {
    if (head.starts_with(magic)) throw UsageError(fmt::format("{} is {}", display_name(path), advice));
  }
}

std::unique_ptr<Source> decode(std::unique_ptr<Source> stored, const std::string& path) {
  auto source = std::make_unique<Peek>(std::move(stored));
  if (is_gzip(source->head())) {
    source = std::make_unique<Peek>(std::make_unique<Gzip>(std::move(source)));
  } else if (is_zstd(source->head())) {
    source = std::make_unique<Peek>(std::make_unique<Zstd>(std::move(source)));
  }
  refuse_other_formats(path, source->head());

  std::int32_t mark_size = 0;
  UErrorCode status = U_ZERO_ERROR;
  const char* encoding = ucnv_detectUnicodeSignature(
      source->head().data(), static_cast<std::int32_t>(source->head().size()), &mark_size, &status);
  source->skip(mark_size);
  if (encoding == nullptr || encoding == "UTF-8"sv) return source;
  return std::make_unique<Recoder>(std::move(source), encoding);
}

}  // namespace

std::unique_ptr<Source> open_source(const std::string& path) {
  std::unique_ptr<Source> file = std::make_unique<FileSource>(path);
  if (path == "-")
    file = std::make_unique<Prefixed>(std::exchange(unread_standard_input(), {}), std::move(file));
  return decode(std::move(file), path);
}

std::unique_ptr<Source> open_bytes(std::string bytes, const std::string& path) {
  return decode(std::make_unique<Prefixed>(std::move(bytes), nullptr), path);
}

bool is_compressed(std::string_view head) { return is_gzip(head) || is_zstd(head); }

std::string& unread_standard_input() {
  static std::string bytes;
  return bytes;
}

std::string display_name(const std::string& path) {
  constexpr std::size_t max_path_bytes = 4096;
  return path == "-" ? "standard input" : excerpt(path, max_path_bytes);
}

}  // namespace cbmon
