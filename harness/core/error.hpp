#pragma once

#include <cstdint>
#include <stdexcept>

namespace kernelfarm {

/// Exit statuses of every KernelFarm program.
enum ExitStatus : std::uint8_t { exit_done = 0, exit_failed = 1, exit_bad_input = 2, exit_skipped = 77 };

/// The user's mistake. The message names the place, the cause and the way out.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace kernelfarm
