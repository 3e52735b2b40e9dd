#include "host/input/word_archive.hpp"

#include <unistd.h>

#include <stdexcept>

#include "host/input/record_file.hpp"

namespace cbmon {

WordArchive::WordArchive(std::span<const std::string> keywords, std::size_t capacity)
    : keywords_(keywords), capacity_(capacity) {
  start_afresh();
}

void WordArchive::start_afresh() {
  recent_ = std::make_unique<Dictionary>();
  for (const std::string& keyword : keywords_) recent_->add(keyword);
}

void WordArchive::translate(std::span<std::uint32_t> ids, const WordTable& table, Translation& translation) {
  const std::scoped_lock lock(mutex_);
  if (capacity_ != 0 && recent_->size() >= keywords_.size() + capacity_) {
    file_recent_words();
    start_afresh();
  }
  if (translation.pages != pages()) translation = {{}, pages()};
  recent_->translate(ids, table, translation.ids);

  const std::uint32_t filed = filed_ids();
  if (filed == 0) return;
  if (filed + recent_->size() > INT32_MAX) throw std::overflow_error("more than 2^31 new words");
  for (std::uint32_t& id : ids) id += id < keywords_.size() ? 0 : filed;
}

void WordArchive::file_recent_words() {
  if (!file_) file_ = temporary_file();
  std::string text;
  for (std::size_t first = keywords_.size(); first < recent_->size(); first += page_words) {
    text.clear();
    for (auto id = static_cast<std::uint32_t>(first); id < first + page_words; ++id)
      text.append(id < recent_->size() ? recent_->name(id) : "") += '\n';
    check_temporary_file(std::fwrite(text.data(), 1, text.size(), file_.get()) == text.size());
    page_starts_.push_back(page_starts_.back() + std::ssize(text));
  }
  check_temporary_file(std::fflush(file_.get()) == 0);
}

std::string_view WordArchive::word(std::uint32_t id) {
  if (id < keywords_.size()) return keywords_[id];
  if (capacity_ == 0) return recent_->name(id);
  const std::scoped_lock lock(mutex_);
  const std::size_t line = id - keywords_.size();
  if (line >= filed_ids()) return recent_word_ = recent_->name(id - filed_ids());
  if (line / page_words != loaded_page_) load_page(line / page_words);
  return page_[line % page_words];
}

void WordArchive::load_page(std::size_t page) {
  const std::int64_t size = page_starts_[page + 1] - page_starts_[page];
  page_text_.resize(size);
  check_temporary_file(pread(fileno(file_.get()), page_text_.data(), size, page_starts_[page]) == size);
  page_.clear();
  for (std::string_view rest = page_text_; !rest.empty(); rest.remove_prefix(page_.back().size() + 1))
    page_.push_back(rest.substr(0, rest.find('\n')));
  loaded_page_ = page;
}

}  // namespace cbmon
