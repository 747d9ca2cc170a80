#include "space/spreadsheet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace kernelfarm {
namespace {

constexpr std::size_t title_rows_limit = 50;

class TableSplitter {
 public:
  TableSplitter(std::string_view text, char separator) : text_(text), separator_(separator) {}

  [[nodiscard]] bool done() const { return next_ >= text_.size(); }
  [[nodiscard]] bool has_open_quote() const { return has_open_quote_; }

  /// It has no cells for an empty line or a comment.
  SpreadsheetRow next_row() {
    SpreadsheetRow row{.line = line_};
    if (is_comment()) {
      next_ = std::min(text_.find_first_of("\r\n", next_), text_.size());
    } else {
      row.cells.push_back(next_cell());
      while (take(separator_)) row.cells.push_back(next_cell());
    }
    take('\r');
    take('\n');
    ++line_;
    while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
    return row;
  }

 private:
  /// "#" alone is the title of a column of row numbers.
  [[nodiscard]] bool is_comment() const {
    return text_[next_] == '#' && !text_.substr(next_ + 1).starts_with(separator_);
  }

  bool take(char letter) {
    if (done() || text_[next_] != letter) return false;
    ++next_;
    return true;
  }

  std::string next_cell() {
    std::string cell;
    while (take(' ')) {
    }
    has_open_quote_ = take('"');
    while (has_open_quote_ && !done()) {
      const char letter = text_[next_++];
      line_ += letter == '\n' ? 1 : 0;
      has_open_quote_ = letter != '"' || take('"');
      if (has_open_quote_) cell += letter;
    }
    while (!done() && text_[next_] != separator_ && text_[next_] != '\n' && text_[next_] != '\r')
      cell += text_[next_++];
    return std::string(trimmed(cell));
  }

  std::string_view text_;
  char separator_;
  std::size_t next_ = 0;
  std::size_t line_ = 1;
  bool has_open_quote_ = false;
};

/// Removes `separator` from digits that it divides into thousands, and says whether it did.
bool ungroup_digits(std::string& number, std::string_view separator) {
  const std::size_t end =
      std::min(number.find_first_not_of("+-0123456789" + std::string(separator)), number.size());
  const std::size_t first = number.find(separator);
  if (first >= end || first == 0 || first > (number[0] == '-' ? 4U : 3U) || number[0] == '0') return false;
  std::string digits = number.substr(0, first);
  for (std::size_t group = first; group < end; group += separator.size() + 3) {
    const std::size_t start = group + separator.size();
    if (number.compare(group, separator.size(), separator) != 0 || start + 3 > end) return false;
    digits += number.substr(start, 3);
  }
  number = digits + number.substr(end);
  return true;
}

}  // namespace

std::vector<SpreadsheetRow> read_spreadsheet(std::string_view text,
                                             const std::function<bool(std::string_view)>& is_key,
                                             const std::string& origin) {
  std::ptrdiff_t most_keys = 0;
  std::vector<SpreadsheetRow> rows;
  TableSplitter body("", ',');
  for (const char separator : {',', ';', '\t', '|'}) {
    TableSplitter splitter(text, separator);
    for (std::size_t count = 0; count < title_rows_limit && !splitter.done(); ++count) {
      const SpreadsheetRow row = splitter.next_row();
      const std::ptrdiff_t keys = std::ranges::count_if(row.cells, is_key);
      if (keys <= most_keys) continue;
      most_keys = keys;
      rows = {row};
      body = splitter;
    }
  }
  while (!body.done()) {
    SpreadsheetRow row = body.next_row();
    if (body.has_open_quote()) Place(fmt::format("{}:{}", origin, row.line)).fail("a quote is never closed");
    if (!row.cells.empty()) rows.push_back(std::move(row));
  }
  return rows;
}

std::string plain_number(std::string_view cell, bool is_integer, const Place& place) {
  // Spreadsheets keep a cell as text with a leading apostrophe, or as a formula that gives a string.
  if (cell.starts_with('\'')) cell.remove_prefix(1);
  if (cell.size() > 3 && cell.starts_with("=\"") && cell.ends_with('"'))
    cell = cell.substr(2, cell.size() - 3);
  std::string number(cell);
  for (const std::string_view space : {" ", "\xC2\xA0", "\xE2\x80\xAF", "'", "\xE2\x80\x99"})
    ungroup_digits(number, space);
  for (const char* mark : {",", "."}) {
    std::string digits = number;
    if (!ungroup_digits(digits, mark)) continue;
    const bool one_mark =
        digits.size() + 1 == number.size() && digits.find_first_not_of("+-0123456789") == std::string::npos;
    const bool has_exponent = digits.find_first_of("eE") != std::string::npos;
    if (has_exponent || (one_mark && !is_integer && *mark == '.')) continue;
    // "4,096" is no integer if the comma is a decimal mark, but "4,000" is one either way.
    if (one_mark && (!is_integer || number.ends_with("000"))) {
      place.fail(in_quotes(cell) + " can be read in two ways: save the column without thousands separators");
    }
    number = digits;
    break;
  }
  std::ranges::replace(number, ',', '.');
  return parse_real(number) ? number : std::string(cell);
}

}  // namespace kernelfarm
