#include "dispatch/identifier.hpp"

#include <fmt/core.h>

namespace kernelfarm {

std::string gemm_identifier(const Descriptor& descriptor, int split_k) {
  const auto triple = [&](const std::string& stem) {
    return fmt::format("_{}x{}x{}", descriptor.number_or(stem + "_m", 1),
                       descriptor.number_or(stem + "_n", 1), descriptor.number_or(stem + "_k", 1));
  };
  std::string identifier = descriptor.text("family") == "mx_gemm" ? "mx_" : "";
  identifier += descriptor.text("datatype");
  for (const char* key : {"layout", "pipeline", "epilogue", "scheduler"})
    identifier += '_' + descriptor.text(key);
  for (const char* key : {"pad_m", "pad_n", "pad_k", "persistent"})
    identifier += descriptor.flag(key) ? "_True" : "_False";
  identifier += triple("tile") + triple("warp") + triple("warp_tile");
  if (descriptor.has("stages")) identifier += "_s" + descriptor.text("stages");
  if (descriptor.has("cluster_m")) identifier += "_c" + triple("cluster").substr(1);
  for (const char* trait : {"pingpong", "swapped"}) {
    if (descriptor.flag(trait)) identifier += fmt::format("_{}", trait);
  }
  if (split_k > 1) identifier += fmt::format("_splitk{}", split_k);
  if (descriptor.has("reduction_strategy")) {
    const std::string& strategy = descriptor.text("reduction_strategy");
    identifier += strategy == "atomic" ? "_streamk" : "_streamk_" + strategy;
  }
  return identifier;
}

}  // namespace kernelfarm
