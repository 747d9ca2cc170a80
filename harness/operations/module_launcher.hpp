#pragma once

#include <memory>

#include "operations/operation.hpp"

namespace kernelfarm {

/// Loads a shared object that implements kernelfarm/module.h, and plans the operation's problem with it.
/// Throws Unsupported or DeviceError.
std::unique_ptr<Launcher> make_module_launcher(Device& device, const Path& binary,
                                               const Operation& operation);

}  // namespace kernelfarm
