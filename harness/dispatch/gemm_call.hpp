#pragma once

#include <array>
#include <string>
#include <string_view>

#include "kernelfarm/dispatch.hpp"
#include "operations/gemm_kernel.hpp"

namespace kernelfarm {

// In the order of their enumerations.
inline constexpr std::array<std::string_view, 5> datatype_names{"fp16", "bf16", "fp8", "bf8", "fp4"};
inline constexpr std::array<std::string_view, 4> layout_names{"rcr", "rrr", "ccr", "crr"};
inline constexpr std::array<std::string_view, 6> strategy_names{"any",    "reproducible", "data_parallel",
                                                                "atomic", "linear",       "tree"};

/// A call with no shape yet. Throws InputError for a name that is none of those above.
dispatch::GemmCall gemm_call_named(std::string_view datatype, std::string_view layout,
                                   std::string_view strategy);

/// The call that a kernel's types and layout stand for.
dispatch::GemmCall gemm_call_for(const Descriptor& descriptor);

/// "gemm fp16 rcr", as in a Run.
std::string group_of(const dispatch::GemmCall& call);

/// With packed strides filled in.
GemmShape shape_of(const dispatch::GemmCall& call, int split_k = 1);

GemmPointers pointers_of(const dispatch::GemmCall& call);

bool follows_strategy(Reduction reduction, dispatch::Strategy strategy);

/// Why a kernel of the call's types and layout does not take it, or null. Allocates nothing.
const char* call_refusal(const GemmTraits& traits, int split_k, const dispatch::GemmCall& call);

/// With any strides, though perhaps only from aligned pointers.
bool takes_every_shape(const GemmTraits& traits);

bool takes_every_pointer(const GemmTraits& traits);

}  // namespace kernelfarm
