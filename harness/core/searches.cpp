#include "core/searches.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "runtime/core/json_fields.hpp"

namespace kernelfarm {

KERNELFARM_JSON_FIELDS(Search) {
  field("sweep", self.sweep);
  field("budget", self.budget);
  field("seed", self.seed);
  field("instances", self.instances);
}

namespace {

Path ended_searches_file(const TreePaths& paths) { return paths.work() / "ended_searches.json"; }

std::vector<Search> searches_in(const Path& file, std::string_view remedy) {
  if (!exists(file)) return {};
  const std::string text = read_file(file);
  try {
    return Json::parse(text).get<std::vector<Search>>();
  } catch (const std::exception&) {
    throw InputError(fmt::format("{}: is damaged ({} writes it again)", file.string(), remedy));
  }
}

}  // namespace

Path searches_file(const TreePaths& paths) { return paths.work() / "searches.json"; }

std::vector<Search> read_searches(const TreePaths& paths) {
  return searches_in(searches_file(paths), "building the tree");
}

void write_searches(const TreePaths& paths, const std::vector<Search>& searches) {
  if (searches.empty()) {
    remove(searches_file(paths));
  } else {
    write_file_if_changed(searches_file(paths), json_text(searches, 2) + '\n');
  }
}

void write_ended_searches(const TreePaths& paths, const std::vector<Search>& searches) {
  write_file_atomically(ended_searches_file(paths), json_text(searches) + '\n');
}

std::vector<Search> unfinished_searches(const TreePaths& paths) {
  std::vector<Search> searches = read_searches(paths);
  const std::vector<Search> ended = searches_in(ended_searches_file(paths), "once it is removed, a search");
  std::erase_if(searches, [&](const Search& search) {
    return search.instances.size() >= search.budget || std::ranges::find(ended, search) != ended.end();
  });
  return searches;
}

}  // namespace kernelfarm
