#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "space/input.hpp"

namespace kernelfarm {

/// The keys of a family's problems. Where a family declares none, problems may hold any.
/// Everything here throws InputError.
class ProblemKeys {
 public:
  /// `declaration` is the `problem` of a family.json, or Sweep::problem_keys.
  explicit ProblemKeys(const Json& declaration, const Place& place = Place("problem"));

  [[nodiscard]] Json defaults() const;

  /// With every key, in the family's order, spelling and types. Missing keys take their defaults.
  [[nodiscard]] Json normalise(const Json& problem, const std::string& origin) const;

  /// Each distinct problem once. Keys that are `required` must be given.
  [[nodiscard]] std::vector<Json> read_list(const Input& list) const;

  /// JSON or CSV.
  [[nodiscard]] std::vector<Json> read_file(const Path& path) const;

 private:
  struct Key {
    std::string name;
    Json fallback;
    std::int64_t least = std::numeric_limits<std::int64_t>::min();
    std::int64_t most = std::numeric_limits<std::int64_t>::max();
    Words choices;
    bool required = false;

    [[nodiscard]] Json read(const Input& value) const;
  };

  void declare(const std::string& name, const Input& declaration);
  [[nodiscard]] const Key* find(std::string_view spelling) const;
  [[nodiscard]] Json read_problem(const Input& problem, bool is_listed) const;
  [[nodiscard]] std::vector<Json> read_all(const std::vector<Input>& problems, const Place& place) const;
  [[nodiscard]] std::vector<Json> read_table(std::string_view text, const std::string& origin) const;
  [[nodiscard]] Words read_header(const Words& cells, const Place& place) const;

  std::vector<Key> keys_;
  Words spellings_;                  ///< names and aliases
  std::vector<std::size_t> owners_;  ///< the key of each spelling
};

}  // namespace kernelfarm
