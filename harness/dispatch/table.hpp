#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/files.hpp"

namespace kernelfarm {

constexpr int dispatch_table_version = 1;

struct TableKernel {
  std::string name;
  std::string group;
  bool gemm = false;   ///< it follows the built-in GEMM ABI, so the dispatcher can launch it
  std::string binary;  ///< relative to the table
  std::string sha256;
  std::string parameters;  ///< a JSON object
  std::string code;        ///< the binary's bytes, which the table's own file does not hold
};

struct TableChoice {
  std::string kernel;
  int split_k = 1;
  std::optional<double> time_ms;
};

using ProblemSizes = std::map<std::string, std::int64_t>;

struct TunedProblem {
  std::string group;
  ProblemSizes sizes;
  std::vector<TableChoice> choices;  ///< the best first
};

/// dispatch.json, with the code objects beside it.
struct DispatchTable {
  int version = dispatch_table_version;
  std::string arch;
  std::string device;  ///< what it was tuned on
  std::vector<TableKernel> kernels;
  std::vector<TunedProblem> problems;
  std::map<std::string, std::string> fallbacks;  ///< by group: a kernel that takes every shape
};

/// Writes the table, and its code objects into kernels/ beside it.
void write_table(const Path& path, const DispatchTable& table);

/// Throws InputError for another version, and for a code object that is missing or has another hash.
DispatchTable read_table(const Path& path);

/// The text of its file, and back. `path` is where relative binaries start from.
std::string table_text(const DispatchTable& table);
DispatchTable parse_table(std::string_view text, const Path& path);

/// The table and its code objects as one string of bytes, and back.
std::string bundle_table(const DispatchTable& table);
DispatchTable unbundle_table(std::string_view bundle);

}  // namespace kernelfarm
