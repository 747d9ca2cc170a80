#include "device/emulator/workgroup.hpp"

#include <fmt/core.h>

namespace kernelfarm::emulation {

std::string Workgroup::describe(const Wave& wave, int lane) const {
  const Index& thread = wave.lanes[lane].thread;
  return fmt::format("workgroup ({}, {}, {}), wave {}, lane {} (thread ({}, {}, {}))", index.x, index.y,
                     index.z, wave.index, lane, thread.x, thread.y, thread.z);
}

}  // namespace kernelfarm::emulation
