#pragma once

// Each of these headers defines the same functions; amd_instructions.hpp documents them. Only the matrix
// instructions differ, and warp_tile.hpp hides that.
#if defined(__CUDACC__)
#include "nvidia_instructions.hpp"
#elif defined(__HIP__)
#include "amd_instructions.hpp"
#else
#include "emulated_instructions.hpp"
#endif
