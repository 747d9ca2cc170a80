#include "core/csv.hpp"

namespace kernelfarm {

std::string csv_cell(const Json& value) {
  if (value.is_null()) return "";
  std::string text = plain_text(value);
  if (value.is_string() && text.find_first_of("=+-@\t\r") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace kernelfarm
