#include "cli/percentage.hpp"

#include <fmt/core.h>

#include <charconv>
#include <cmath>

#include "core/error.hpp"

namespace kernelfarm {

double parse_percentage(const std::string& text, const std::string& option) {
  const char* end = text.data() + text.size() - (text.ends_with('%') ? 1 : 0);
  double percent = 0;
  const auto parsed = std::from_chars(text.data(), end, percent);
  if (parsed.ec != std::errc() || parsed.ptr != end || !std::isfinite(percent) || percent < 0) {
    throw InputError(fmt::format("{}: \"{}\" is not a percentage such as 2%", option, text));
  }
  return percent / 100;
}

}  // namespace kernelfarm
