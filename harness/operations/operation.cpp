#include "operations/operation.hpp"

#include <fmt/core.h>

#include <limits>

#include "core/error.hpp"
#include "operations/conv.hpp"
#include "operations/custom.hpp"
#include "operations/gemm.hpp"

namespace kernelfarm {

std::unique_ptr<Operation> make_operation(const OperationInput& input) {
  const Json& declaration = input.declaration;
  if (declaration.contains("tensors")) return make_custom_operation(input);
  const std::string name =
      plain_text(declaration.is_object() ? declaration.value("name", Json()) : declaration);
  if (name == "gemm" || name == "mx_gemm") return make_gemm(input, name == "mx_gemm");
  if (name == "conv") return make_conv(input);
  throw InputError(fmt::format(
      R"(family.json: operation: {} is not "gemm", "mx_gemm", "conv" or an object that declares "tensors")",
      name));
}

std::string problem_key(const Json& problem) {
  std::string key;
  for (const auto& [name, value] : problem.items())
    key += (key.empty() ? "" : "_") + name + plain_text(value);
  return key.empty() ? "default" : key;
}

std::int64_t problem_integer(const Json& problem, const std::string& key, std::int64_t least,
                             std::int64_t otherwise) {
  const Json value = problem.value(key, Json(otherwise));
  constexpr std::int64_t most = std::numeric_limits<int>::max();
  if (!value.is_number_integer() || value.get<std::int64_t>() < least || value.get<std::int64_t>() > most) {
    throw InputError(
        fmt::format("problem: {}: {} is not an integer from {} to {}", key, json_text(value), least, most));
  }
  return value.get<std::int64_t>();
}

}  // namespace kernelfarm
