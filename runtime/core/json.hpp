#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <string_view>

#include "runtime/core/read_file.hpp"

namespace kernelfarm {

/// Keeps keys in the order written: the order of parameters is the order of expansion.
using Json = nlohmann::ordered_json;

/// Takes a byte-order mark, UTF-16, comments and trailing commas. Refuses duplicate keys, and nesting more
/// than 64 deep. Throws InputError, whose message starts with `origin`, the line and the column.
Json parse_json(std::string_view text, const std::string& origin);

Json read_json(const Path& path);

/// The JSON library's message, without its error code and cut short.
std::string json_error_text(const Json::exception& error);

/// One line when `indent` is negative. Bytes that are not UTF-8 become U+FFFD, and NaN becomes null.
std::string json_text(const Json& value, int indent = -1);

/// A string without its quotes; anything else as JSON.
std::string plain_text(const Json& value);

/// Keys that say something to people, and nothing to the program.
bool is_remark(std::string_view key);

}  // namespace kernelfarm
