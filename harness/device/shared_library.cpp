#include "device/shared_library.hpp"

#include <dlfcn.h>

#include "device/device.hpp"

namespace kernelfarm {

SharedLibrary::SharedLibrary(const std::string& path)
    : path_(path), handle_(::dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) error_ = ::dlerror();
}

void* SharedLibrary::address(const char* name) const {
  return handle_ != nullptr ? ::dlsym(handle_, name) : nullptr;
}

void* SharedLibrary::required_address(const char* name) const {
  if (void* function = address(name)) return function;
  throw DeviceError(handle_ != nullptr ? path_ + " has no function " + name : error_);
}

}  // namespace kernelfarm
