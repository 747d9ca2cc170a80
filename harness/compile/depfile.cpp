#include "compile/depfile.hpp"

#include <sstream>
#include <utility>

#include "compile/recipe.hpp"

namespace kernelfarm {
namespace {

std::string escape_for_make(std::string_view path) {
  std::string escaped;
  for (const char letter : path) {
    if (letter == ' ' || letter == '#') escaped += '\\';
    if (letter == '$') escaped += '$';
    escaped += letter;
  }
  return escaped;
}

std::string read_if_present(const Path& path) { return std::filesystem::exists(path) ? read_file(path) : ""; }

}  // namespace

Dependencies parse_depfile(std::string_view text) {
  Dependencies dependencies;
  const std::size_t colon = text.find(':');
  if (colon == std::string_view::npos) return dependencies;
  std::string word;
  const auto end_word = [&] {
    if (!word.empty()) dependencies.insert(std::exchange(word, {}));
  };
  for (std::size_t at = colon + 1; at < text.size() && text[at] != '\n'; ++at) {
    const std::string_view pair = text.substr(at, 2);
    if (pair == "\\ " || pair == "\\#" || pair == "$$") {
      word += text[++at];
    } else if (pair == "\\\n") {
      ++at;
      end_word();
    } else if (text[at] == ' ' || text[at] == '\t') {
      end_word();
    } else {
      word += text[at];
    }
  }
  end_word();
  return dependencies;
}

std::string depfile_text(const std::string& target, const Dependencies& dependencies) {
  std::string text = escape_for_make(target) + ":";
  for (const std::string& path : dependencies) text += " \\\n  " + escape_for_make(path);
  return text + "\n";
}

Dependencies files_read_by_compiler(const Path& folder) {
  Dependencies dependencies = parse_depfile(read_if_present(folder / scratch::depfile));
  // A HIP compile's depfile misses what only the device pass includes; its list of headers has both passes.
  std::istringstream lines(dependencies.empty() ? "" : read_if_present(folder / scratch::header_list));
  for (std::string header; std::getline(lines, header);) dependencies.insert(header);
  return dependencies;
}

}  // namespace kernelfarm
