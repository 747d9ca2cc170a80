#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "space/place.hpp"
#include "space/spelling.hpp"

namespace kernelfarm {

struct SpreadsheetRow {
  std::size_t line = 0;
  Words cells;  ///< trimmed, and without the empty ones at the end
};

/// The header and the rows below it, of a table separated by commas, semicolons, tabs or bars. The header is
/// the row in which `is_key` accepts the most cells; with none, there are no rows. Titles, empty rows and
/// `#` comments are dropped. Throws InputError.
std::vector<SpreadsheetRow> read_spreadsheet(std::string_view text,
                                             const std::function<bool(std::string_view)>& is_key,
                                             const std::string& origin);

/// A cell's number without its display format: "4,096", "4 096" and "4096,00" all give 4096.
/// Throws InputError where two readings are possible.
std::string plain_number(std::string_view cell, bool is_integer, const Place& place);

}  // namespace kernelfarm
