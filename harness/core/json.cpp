#include "core/json.hpp"

#include "core/error.hpp"

namespace kernelfarm {

Json parse_json(std::string_view text, const std::string& origin) {
  try {
    return Json::parse(text);
  } catch (const Json::exception& error) {
    throw InputError(origin + ": " + error.what());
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
