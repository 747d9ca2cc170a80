#pragma once

#include <string>
#include <string_view>

namespace kernelfarm {

/// The text of a file as an editor saved it: no byte-order mark, and UTF-16 turned into UTF-8.
/// Throws InputError, whose message starts with `origin`.
std::string decode_text(std::string_view bytes, const std::string& origin);

}  // namespace kernelfarm
