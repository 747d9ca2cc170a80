#include "core/json.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "core/encoding.hpp"
#include "core/error.hpp"

namespace kernelfarm {
namespace {

constexpr std::size_t json_bytes_limit = std::size_t{1} << 30;
constexpr std::size_t json_depth_limit = 64;
/// Adding a key to an ordered object takes time in proportion to its size.
constexpr std::size_t json_keys_limit = 50'000;

/// One pass before the parser, which knows no positions but those of its own errors. It blanks comments and
/// trailing commas, so that lines and columns stay true, and refuses duplicate keys and deep nesting.
class JsonScreen {
 public:
  JsonScreen(std::string& text, const std::string& origin) : text_(text), origin_(origin) {}

  void run() {
    while (next_ < text_.size()) {
      const char letter = text_[next_];
      if (letter == ' ' || letter == '\n' || letter == '\t' || letter == '\r') {
        ++next_;
      } else if (!blank_comment()) {
        read_token(letter);
      }
    }
  }

  [[noreturn]] void fail(std::size_t offset, std::string_view cause) const {
    const std::string_view before = std::string_view(text_).substr(0, offset);
    const std::size_t line_start = before.rfind('\n') + 1;
    throw InputError(fmt::format("{}:{}:{}: {}", origin_, std::ranges::count(before, '\n') + 1,
                                 before.size() - line_start + 1, cause));
  }

 private:
  using Key = std::pair<std::string, std::size_t>;  ///< with its offset

  bool blank_comment() {
    if (text_[next_] != '#' && text_[next_] != '/') return false;
    const std::string_view rest = std::string_view(text_).substr(next_);
    std::size_t length = 0;
    if (rest.starts_with('#') || rest.starts_with("//")) {
      length = std::min(rest.find_first_of("\r\n"), rest.size());
    } else if (rest.starts_with("/*")) {
      const std::size_t end = rest.find("*/", 2);
      if (end == std::string_view::npos) fail(next_, "this comment is never closed");
      length = end + 2;
    }
    for (const std::size_t end = next_ + length; next_ < end; ++next_) {
      if (text_[next_] != '\n') text_[next_] = ' ';
    }
    return length > 0;
  }

  void read_token(char letter) {
    const std::size_t start = next_++;
    if (letter == '"') {
      while (next_ < text_.size() && text_[next_] != '"') next_ += text_[next_] == '\\' ? 2 : 1;
      string_end_ = ++next_;
    } else if (letter == ':' && text_[previous_] == '"' && !first_keys_.empty()) {
      add_key();
    } else if (letter == '{' || letter == '[') {
      if (first_keys_.size() == json_depth_limit) {
        fail(start, fmt::format("nested more than {} levels deep", json_depth_limit));
      }
      first_keys_.push_back(keys_.size());
    } else if ((letter == '}' || letter == ']') && !first_keys_.empty()) {
      if (text_[previous_] == ',') text_[previous_] = ' ';
      close_object();
    } else if (letter == '\0') {
      fail(start, "a zero byte: this is not a text file");
    }
    previous_ = start;
  }

  void add_key() {
    std::string key = text_.substr(previous_, string_end_ - previous_);
    if (key.find('\\') != std::string::npos && Json::accept(key)) key = json_text(Json::parse(key));
    keys_.emplace_back(std::move(key), previous_);
    if (keys_.size() - first_keys_.back() > json_keys_limit) {
      fail(previous_, fmt::format("an object has more than {} keys", json_keys_limit));
    }
  }

  void close_object() {
    const auto first = keys_.begin() + static_cast<std::ptrdiff_t>(first_keys_.back());
    std::sort(first, keys_.end());
    const auto twin = std::ranges::adjacent_find(first, keys_.end(), {}, &Key::first);
    if (twin != keys_.end()) fail(twin[1].second, "duplicate key " + twin->first + ": keep one of the two");
    keys_.erase(first, keys_.end());
    first_keys_.pop_back();
  }

  std::string& text_;
  const std::string& origin_;
  std::size_t next_ = 0;
  std::size_t previous_ = 0;  ///< where the last token starts
  std::size_t string_end_ = 0;
  std::vector<Key> keys_;                ///< of all open objects
  std::vector<std::size_t> first_keys_;  ///< for each open object or array
};

/// The library's message without its error code and position.
std::string json_error_cause(std::string_view message) {
  constexpr std::size_t longest = 200;
  const std::size_t dash = message.find(" - ");
  const std::size_t start = dash == std::string_view::npos ? message.find("] ") + 2 : dash + 3;
  return std::string(message.substr(start, longest));
}

}  // namespace

Json parse_json(std::string_view text, const std::string& origin) {
  if (text.size() > json_bytes_limit) throw InputError(origin + ": larger than the limit of 1 GiB");
  std::string screened = decode_text(text, origin);
  JsonScreen screen(screened, origin);
  screen.run();
  try {
    return Json::parse(screened);
  } catch (const Json::parse_error& error) {
    screen.fail(error.byte - 1, "not valid JSON: " + json_error_cause(error.what()));
  } catch (const Json::exception& error) {
    throw InputError(origin + ": " + json_error_cause(error.what()));
  }
}

Json read_json(const Path& path) { return parse_json(read_file(path), path.string()); }

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

void write_json(const Path& path, const Json& value) {
  write_file_atomically(path, json_text(value, 2) + '\n');
}

std::string plain_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : json_text(value);
}

}  // namespace kernelfarm
