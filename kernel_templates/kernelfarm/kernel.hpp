#pragma once

// Lets one plain kernel, written as for HIP or CUDA, compile for AMD, for NVIDIA and under emulation with no
// runtime header. docs/emulator.md lists what it offers.

#include "../arch/dialect.hpp"
#include "../arch/narrow_floats.hpp"
