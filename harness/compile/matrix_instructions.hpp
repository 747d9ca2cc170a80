#pragma once

#include <string_view>

namespace kernelfarm {

// These read machine code directly: a disassembler is not always installed, and starting one costs a good
// part of a compile.

/// MFMA instructions in gfx90a, gfx942 or gfx950 code.
int count_amd_matrix_instructions(std::string_view code);

/// Tensor core instructions in sm_80 or sm_90 code.
int count_nvidia_matrix_instructions(std::string_view code);

}  // namespace kernelfarm
