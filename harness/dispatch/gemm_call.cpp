#include "dispatch/gemm_call.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cctype>
#include <span>

#include "core/error.hpp"

namespace kernelfarm {
namespace {

using dispatch::Strategy;

template <class Enumeration>
Enumeration enumerator_named(std::string_view what, std::span<const std::string_view> names,
                             std::string_view name) {
  const auto found = std::ranges::find_if(names, [&](std::string_view known) {
    return std::ranges::equal(known, name, {}, {}, [](unsigned char letter) { return std::tolower(letter); });
  });
  if (found == names.end()) {
    throw InputError(fmt::format("unknown {} \"{}\" (use {})", what, name, fmt::join(names, ", ")));
  }
  return static_cast<Enumeration>(found - names.begin());
}

GemmShape packed_shape(const dispatch::GemmCall& call) {
  const std::string_view layout = layout_names.at(static_cast<std::size_t>(call.layout));
  return {call.m, call.n, call.k, layout[0] == 'r' ? call.k : call.m, layout[1] == 'r' ? call.n : call.k,
          call.n};
}

}  // namespace

dispatch::GemmCall gemm_call_named(std::string_view datatype, std::string_view layout,
                                   std::string_view strategy) {
  return {.datatype = enumerator_named<dispatch::DataType>("data type", datatype_names, datatype),
          .layout = enumerator_named<dispatch::Layout>("layout", layout_names, layout),
          // Older sweep files call the linear strategy "reduction".
          .strategy = enumerator_named<Strategy>("strategy", strategy_names,
                                                 strategy == "reduction" ? "linear" : strategy)};
}

dispatch::GemmCall gemm_call_for(const Descriptor& descriptor) {
  dispatch::GemmCall call = gemm_call_named(descriptor.text("datatype"), descriptor.text("layout"), "any");
  call.block_scaled = descriptor.text("family") == "mx_gemm";
  return call;
}

std::string group_of(const dispatch::GemmCall& call) {
  return fmt::format("{} {} {}", call.block_scaled ? "mx_gemm" : "gemm",
                     datatype_names.at(static_cast<std::size_t>(call.datatype)),
                     layout_names.at(static_cast<std::size_t>(call.layout)));
}

GemmShape shape_of(const dispatch::GemmCall& call, int split_k) {
  GemmShape shape = packed_shape(call);
  if (call.stride_a != 0) shape.stride_a = call.stride_a;
  if (call.stride_b != 0) shape.stride_b = call.stride_b;
  if (call.stride_c != 0) shape.stride_c = call.stride_c;
  shape.split_k = split_k;
  return shape;
}

GemmPointers pointers_of(const dispatch::GemmCall& call) {
  return {call.a, call.b, call.c, call.scale_a, call.scale_b};
}

bool follows_strategy(Reduction reduction, Strategy strategy) {
  switch (strategy) {
    case Strategy::any:
      return true;
    case Strategy::reproducible:
      return reduction != Reduction::atomic;
    case Strategy::data_parallel:
      return reduction == Reduction::split_k;
    case Strategy::atomic:
      return reduction == Reduction::atomic;
    case Strategy::linear:
      return reduction == Reduction::linear;
    case Strategy::tree:
      return reduction == Reduction::tree;
  }
  return false;
}

const char* call_refusal(const GemmTraits& traits, int split_k, const dispatch::GemmCall& call) {
  if (!follows_strategy(traits.reduction, call.strategy)) return "it has another strategy";
  const GemmShape shape = shape_of(call, split_k);
  const GemmShape packed = packed_shape(call);
  if (shape.stride_a < packed.stride_a || shape.stride_b < packed.stride_b ||
      shape.stride_c < packed.stride_c) {
    return "a stride is less than the elements that it must span";
  }
  const char* refusal = traits.refusal(shape);
  return refusal != nullptr ? refusal : traits.refusal(pointers_of(call));
}

bool takes_every_shape(const GemmTraits& traits) {
  const int output_bytes = abi::bits_of(gemm_output_format(traits.format)) / 8;
  // MX kernels take only whole blocks of K, so their packed rows are aligned.
  const bool loads_any_row = traits.repacks || traits.block_scaled || takes_every_pointer(traits);
  return traits.pad_m && traits.pad_n && traits.pad_k && loads_any_row && !traits.stores_by_copy_engine &&
         traits.alignment_c <= output_bytes;
}

bool takes_every_pointer(const GemmTraits& traits) {
  return std::max(traits.alignment_a, traits.alignment_b) <= std::max(1, abi::bits_of(traits.format) / 8);
}

}  // namespace kernelfarm
