#pragma once

#include <string>

#include "core/error.hpp"
#include "core/tree.hpp"

namespace kernelfarm {

/// A record as a few lines for people.
std::string outcome_text(const Record& record);

/// "0.105 ms, 613.2 TFlops, 609.7 GB/s", or "not timed".
std::string performance_text(const std::optional<Performance>& performance);

/// Also says so on standard error when the lack of a GPU is what fails.
ExitStatus exit_status_of(const Record& record, bool require_gpu);

/// KERNELFARM_REQUIRE_GPU and KERNELFARM_RERUN, from the tree's settings or from the environment.
bool requires_gpu(const Tree& tree);
bool wants_rerun(const Tree& tree);

/// KERNELFARM_UNTIMED_ZEROS, from the environment: Tile Engine's drivers fail on a figure that is null, and
/// pass on no flag of the user's.
bool wants_untimed_zeros();

/// KERNELFARM_IDLE_CALLER, from the environment: the program that waits for this sweep has a context on the
/// GPU.
bool has_idle_caller();

/// For a test's output: a compiler's or a program's message could hold what CTest takes for a measurement.
std::string without_ctest_tags(std::string text);

}  // namespace kernelfarm
