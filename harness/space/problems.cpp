#include "space/problems.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "space/spreadsheet.hpp"

namespace kernelfarm {
namespace {

constexpr std::size_t problems_limit = 10'000;

bool is_problem_label(std::string_view key) {
  static const Words labels{"#", "name", "label", "id", "model", "layer"};
  return is_remark(key) || find_word(labels, key);
}

/// A spreadsheet's sums would read as one more problem.
bool is_total_label(std::string_view cell) {
  static const Words labels{"total", "totals", "total:", "subtotal", "grand total", "sum", "average"};
  return find_word(labels, cell).has_value();
}

Json problem_value(const Input& value) {
  return value.json().is_number_float() ? value.json() : json_of(value.scalar().view());
}

}  // namespace

ProblemKeys::ProblemKeys(const Json& declaration, const Place& place) {
  for (const auto& [name, key] : Input(declaration, place).members()) declare(name, key);
}

void ProblemKeys::declare(const std::string& name, const Input& declaration) {
  if (!is_identifier(name)) declaration.fail("a key holds letters, digits and _, and starts with no digit");
  Key key{.name = name};
  Words spellings{name};
  const bool is_detailed = declaration.json().is_object();
  if (is_detailed) {
    declaration.allow_only({"default", "aliases", "min", "max", "choices", "required"});
    if (const auto aliases = declaration.find("aliases")) spellings = aliases->words();
    if (const auto least = declaration.find("min")) key.least = least->integer();
    if (const auto most = declaration.find("max")) key.most = most->integer();
    if (const auto choices = declaration.find("choices")) key.choices = choices->words();
    if (const auto required = declaration.find("required")) key.required = required->boolean();
    if (std::ranges::count(spellings, name) == 0) spellings.insert(spellings.begin(), name);
  }
  const Input fallback = is_detailed ? declaration.at("default") : declaration;
  key.fallback = problem_value(fallback);
  spellings_.insert(spellings_.end(), spellings.begin(), spellings.end());
  owners_.resize(spellings_.size(), keys_.size());
  keys_.push_back(std::move(key));
}

Json ProblemKeys::Key::read(const Input& value) const {
  const std::string chosen = choices.empty() ? value.text() : choices[value.choice(choices)];
  if (fallback.is_string()) return trimmed(chosen);
  if (fallback.is_boolean()) return value.boolean();
  if (fallback.is_number_float()) return value.real();
  const std::int64_t number = value.integer();
  if (number < least) value.fail(fmt::format("must be at least {}, not {}", least, number));
  if (number > most) value.fail(fmt::format("must be at most {}, not {}", most, number));
  return number;
}

const ProblemKeys::Key* ProblemKeys::find(std::string_view spelling) const {
  if (const auto index = find_word(spellings_, spelling)) return &keys_[owners_[*index]];
  // Two spellings may differ in letter case alone, and still mean one key.
  const Key* found = nullptr;
  for (std::size_t index = 0; index < spellings_.size(); ++index) {
    if (folded(spellings_[index]) != folded(spelling)) continue;
    if (found != nullptr && found != &keys_[owners_[index]]) return nullptr;
    found = &keys_[owners_[index]];
  }
  return found;
}

Json ProblemKeys::defaults() const {
  Json problem = Json::object();
  for (const Key& key : keys_) problem[key.name] = key.fallback;
  return problem;
}

Json ProblemKeys::read_problem(const Input& problem, bool is_listed) const {
  Json result = defaults();
  std::set<const Key*> given;
  for (const auto& [spelling, value] : problem.members()) {
    if (const Key* key = find(spelling)) {
      if (value.json().is_null()) continue;
      if (!given.insert(key).second)
        problem.fail("duplicate key " + in_quotes(key->name) + ", in two spellings");
      result[key->name] = key->read(value);
    } else if (keys_.empty() && is_identifier(spelling) && !is_remark(spelling)) {
      result[spelling] = problem_value(value);
    } else if (!is_problem_label(spelling)) {
      problem.fail(unknown_word("key", spelling, spellings_));
    }
  }
  for (const Key& key : keys_) {
    if (is_listed && key.required && !given.contains(&key))
      problem.fail("the key " + in_quotes(key.name) + " is missing");
  }
  return result;
}

Json ProblemKeys::normalise(const Json& problem, const std::string& origin) const {
  return read_problem(Input(problem, Place(origin)), false);
}

std::vector<Json> ProblemKeys::read_all(const std::vector<Input>& problems, const Place& place) const {
  if (problems.empty()) place.fail("it holds no problem");
  if (problems.size() > problems_limit)
    place.fail(fmt::format("more problems than the limit of {}", problems_limit));
  std::vector<Json> distinct;
  std::set<std::string> seen;
  for (const Input& problem : problems) {
    Json read = read_problem(problem, true);
    if (seen.insert(json_text(read)).second) distinct.push_back(std::move(read));
  }
  return distinct;
}

std::vector<Json> ProblemKeys::read_list(const Input& list) const {
  return read_all(list.items(), list.place());
}

/// The key of each column, or nothing for a column that is not read.
Words ProblemKeys::read_header(const Words& cells, const Place& place) const {
  Words columns;
  for (const std::string& cell : cells) {
    const Key* key = find(cell);
    std::string name = key != nullptr ? key->name : "";
    if (keys_.empty()) name = cell;
    if (!name.empty() && std::ranges::count(columns, name) > 0)
      place.fail("duplicate column " + in_quotes(cell));
    if (name.empty() && !cell.empty() && !is_problem_label(cell)) {
      if (nearest_word(spellings_, cell)) place.fail(unknown_word("column", cell, spellings_));
      place.warn("the column " + in_quotes(cell) + " is no problem key, and is not read");
    }
    columns.push_back(std::move(name));
  }
  return columns;
}

std::vector<Json> ProblemKeys::read_table(std::string_view text, const std::string& origin) const {
  const auto is_key = [&](std::string_view cell) {
    return keys_.empty() ? is_identifier(cell) : find(cell) != nullptr;
  };
  const std::vector<SpreadsheetRow> rows = read_spreadsheet(text, is_key, origin);
  if (rows.empty())
    Place(origin).fail("neither JSON, nor a table whose header has the keys " + joined(spellings_));
  const auto place_of = [&](const SpreadsheetRow& row) {
    return Place(fmt::format("{}:{}", origin, row.line));
  };
  const Words columns = read_header(rows.front().cells, place_of(rows.front()));
  std::vector<Json> objects(rows.size(), Json::object());
  std::vector<Input> problems;
  for (std::size_t index = 1; index < rows.size(); ++index) {
    const Words& cells = rows[index].cells;
    const Place place = place_of(rows[index]);
    if (cells == rows.front().cells) continue;
    const Key* first_key = find(columns.front());
    if (is_total_label(cells.front()) && (first_key == nullptr || !first_key->fallback.is_string())) {
      place.warn("this row is taken for a total, and is not read");
      continue;
    }
    if (cells.size() > columns.size()) place.fail("the row has more cells than the header");
    for (std::size_t column = 0; column < cells.size(); ++column) {
      if (columns[column].empty() || cells[column].empty()) continue;
      const Key* key = find(columns[column]);
      const bool is_number = key != nullptr && key->fallback.is_number();
      objects[index][columns[column]] =
          is_number ? plain_number(cells[column], key->fallback.is_number_integer(), place / columns[column])
                    : cells[column];
    }
    if (!objects[index].empty()) problems.emplace_back(objects[index], place);
  }
  return read_all(problems, Place(origin));
}

std::vector<Json> ProblemKeys::read_file(const Path& path) const {
  const std::string text = read_user_file(path);
  const std::string_view start = trimmed(text);
  const std::string extension = upper_case(path.extension().string());
  const bool is_json = extension.starts_with(".JSON") || start.starts_with('{') || start.starts_with('[') ||
                       start.starts_with('/');
  if (!is_json || extension == ".CSV") return read_table(text, path.string());
  const Json json = parse_json(text, path.string());
  const Input input(json, Place(path.string()));
  const std::optional<Input> list = json.is_object() ? input.find("problems") : std::nullopt;
  if (list) input.allow_only({"problems", "name"});
  return read_list(list.value_or(input));
}

}  // namespace kernelfarm
