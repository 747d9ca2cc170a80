#include "dispatch/table.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/hash.hpp"
#include "core/json_fields.hpp"

namespace kernelfarm {

KERNELFARM_JSON_FIELDS(TableKernel) {
  field("name", self.name);
  field("group", self.group);
  field("gemm", self.gemm);
  field("binary", self.binary);
  field("sha256", self.sha256);
  field("parameters", self.parameters);
}

KERNELFARM_JSON_FIELDS(TableChoice) {
  field("kernel", self.kernel);
  field("split_k", self.split_k);
  field("time_ms", self.time_ms);
}

KERNELFARM_JSON_FIELDS(TunedProblem) {
  field("group", self.group);
  field("sizes", self.sizes);
  field("choices", self.choices);
}

KERNELFARM_JSON_FIELDS(DispatchTable) {
  field("version", self.version);
  field("arch", self.arch);
  field("device", self.device);
  field("kernels", self.kernels);
  field("problems", self.problems);
  field("fallbacks", self.fallbacks);
}

void write_table(const Path& path, const DispatchTable& table) {
  for (const TableKernel& kernel : table.kernels)
    write_file_if_changed(path.parent_path() / kernel.binary, kernel.code);
  write_file_if_changed(path, table_text(table));
}

DispatchTable read_table(const Path& path) { return parse_table(read_file(path), path); }

std::string table_text(const DispatchTable& table) { return json_text(table, 2) + '\n'; }

DispatchTable parse_table(std::string_view text, const Path& path) {
  const Json json = parse_json(text, path.string());
  const Json version = json.is_object() ? json.value("version", Json()) : Json();
  if (version != dispatch_table_version) {
    throw InputError(fmt::format("{}: version: {}, where this KernelFarm reads {}; export the table again",
                                 path.string(), json_text(version), dispatch_table_version));
  }
  DispatchTable table;
  try {
    json.get_to(table);
  } catch (const Json::exception& error) {
    throw InputError(fmt::format("{}: not a dispatch table: {}", path.string(), error.what()));
  }
  for (TableKernel& kernel : table.kernels) {
    const Path binary = path.parent_path() / kernel.binary;
    kernel.code = read_file(binary);
    if (sha256(kernel.code) != kernel.sha256) {
      throw InputError(
          fmt::format("{}: not the binary that was tuned (its SHA-256 differs); export the table again",
                      binary.string()));
    }
  }
  return table;
}

std::string bundle_table(const DispatchTable& table) {
  Json json = table;
  std::string code;
  for (const TableKernel& kernel : table.kernels) {
    json["code_bytes"].push_back(kernel.code.size());
    code += kernel.code;
  }
  return json_text(json) + '\0' + code;
}

DispatchTable unbundle_table(std::string_view bundle) {
  std::size_t place = bundle.find('\0');
  const Json json = Json::parse(bundle.substr(0, place++));
  auto table = json.get<DispatchTable>();
  for (std::size_t index = 0; index < table.kernels.size(); ++index) {
    table.kernels[index].code = bundle.substr(place, json["code_bytes"][index].get<std::size_t>());
    place += table.kernels[index].code.size();
  }
  return table;
}

}  // namespace kernelfarm
