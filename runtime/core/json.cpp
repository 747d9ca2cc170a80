#include "runtime/core/json.hpp"

#include <algorithm>
#include <span>
#include <sstream>
#include <tuple>
#include <unordered_set>
#include <vector>

#include "runtime/core/encoding.hpp"
#include "runtime/core/error.hpp"
#include "runtime/core/spelling.hpp"
#include "runtime/core/text.hpp"

namespace kernelfarm {
namespace {

constexpr std::size_t json_bytes_limit = std::size_t{1} << 30;
constexpr std::size_t json_depth_limit = 64;
/// Adding a key to an ordered object takes time in proportion to its size.
constexpr std::size_t json_keys_limit = 50'000;

/// A text with its name, for messages that give a line and a column.
struct JsonSource {
  std::string text;
  std::string origin;

  [[noreturn]] void fail(std::size_t offset, std::string_view cause) const {
    const std::string_view before = std::string_view(text).substr(0, offset);
    const std::size_t line_start = before.rfind('\n') + 1;
    throw InputError(concat(origin, ":", std::ranges::count(before, '\n') + 1, ":",
                            before.size() - line_start + 1, ": ", cause));
  }
};

/// nlohmann_json 3.11 takes neither trailing commas nor `#` comments, and the first can be found only past
/// the comments of every form. All become spaces, so that lines and columns stay true.
void blank_comments_and_trailing_commas(JsonSource& source) {
  std::string& text = source.text;
  std::size_t previous = 0;  // the last character that is neither a space nor in a comment
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    const char next = text[at + 1];
    if (letter == '#' || (letter == '/' && (next == '/' || next == '*'))) {
      const bool is_block = letter == '/' && next == '*';
      const std::size_t end = is_block ? text.find("*/", at + 2) : text.find_first_of("\r\n", at);
      if (is_block && end == std::string::npos) source.fail(at, "this comment is never closed");
      for (char& blanked :
           std::span(text).subspan(at, is_block ? end + 2 - at : std::min(end, text.size()) - at)) {
        if (blanked != '\n') blanked = ' ';
      }
    } else if (letter == '"') {
      for (previous = at++; at < text.size() && text[at] != '"'; ++at) at += text[at] == '\\' ? 1 : 0;
    } else if (letter != ' ' && letter != '\n' && letter != '\t' && letter != '\r') {
      if ((letter == '}' || letter == ']') && text[previous] == ',') text[previous] = ' ';
      previous = at;
    }
  }
}

/// A parse of its own that keeps nothing: one that keeps values through a callback is quadratic in an array.
void refuse_duplicates_and_depth(const JsonSource& source) {
  using Event = Json::parse_event_t;
  std::istringstream stream(source.text);
  const auto last_read = [&] { return static_cast<std::size_t>(stream.tellg()) - 1; };
  std::vector<std::unordered_set<std::string>> keys(json_depth_limit + 1);  // of the open objects, by depth
  std::ignore = Json::parse(stream, [&](std::size_t depth, Event event, Json& value) {
    if (event == Event::object_start || event == Event::array_start) {
      if (depth == json_depth_limit)
        source.fail(last_read(), concat("nested more than ", json_depth_limit, " levels deep"));
      keys[depth + 1] = std::unordered_set<std::string>();
    } else if (event == Event::key) {
      if (!keys[depth].insert(value.get<std::string>()).second) {
        source.fail(source.text.rfind('"', last_read() - 1),
                    "duplicate key " + json_text(value) + ": keep one of the two");
      }
      if (keys[depth].size() > json_keys_limit)
        source.fail(last_read(), concat("an object has more than ", json_keys_limit, " keys"));
    }
    return false;
  });
}

/// The library's message without its position.
std::string syntax_error_cause(const Json::parse_error& error) {
  const std::string message = json_error_text(error);
  const std::size_t dash = message.find(" - ");
  return dash == std::string::npos ? message : message.substr(dash + 3);
}

}  // namespace

std::string json_error_text(const Json::exception& error) {
  constexpr std::size_t longest = 300;
  const std::string_view message = error.what();
  return std::string(message.substr(message.find("] ") + 2, longest));
}

Json parse_json(std::string_view text, const std::string& origin) {
  if (text.size() > json_bytes_limit) throw InputError(origin + ": larger than the limit of 1 GiB");
  JsonSource source{decode_text(text, origin), origin};
  // The parser would take it for the end.
  if (const std::size_t zero = source.text.find('\0'); zero != std::string::npos)
    source.fail(zero, "a zero byte: save the file as UTF-8 text");
  blank_comments_and_trailing_commas(source);
  try {
    refuse_duplicates_and_depth(source);
    return Json::parse(source.text);
  } catch (const Json::parse_error& error) {
    source.fail(error.byte - 1, "not valid JSON: " + syntax_error_cause(error));
  } catch (const Json::exception& error) {
    throw InputError(origin + ": " + json_error_text(error));
  }
}

Json read_json(const Path& path) { return parse_json(read_file(path), path.string()); }

std::string json_text(const Json& value, int indent) {
  return value.dump(indent, ' ', false, Json::error_handler_t::replace);
}

std::string plain_text(const Json& value) {
  return value.is_string() ? value.get<std::string>() : json_text(value);
}

bool is_remark(std::string_view key) {
  static const Words remarks{"description", "comment", "comments", "note", "notes", "remark", "remarks"};
  return key.starts_with('_') || key.starts_with('$') || key.starts_with("//") || find_word(remarks, key);
}

}  // namespace kernelfarm
