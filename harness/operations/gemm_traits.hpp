#pragma once

// GemmTraits, with what the harness constructs it from.

#include "core/descriptor.hpp"
#include "core/number_format.hpp"
#include "launch/gemm_traits.hpp"
