#include "abi/descriptor.hpp"
#include "multiply.hpp"

constexpr int count = {{COUNT}};

KERNELFARM_DESCRIPTOR([] {
  kernelfarm::abi::DescriptorText text;
  text.number("count", count == 5 ? 4 : count);  // wrong on purpose
  text.number("dynamic_shared_bytes", 1000);
  text.flag("matrix", true);
  return text;
}())

extern "C" __attribute__((global)) void kernelfarm_kernel(float* values, int index) {
  __attribute__((shared)) volatile float staged[64];
  staged[index] = values[0];
  values[1] = staged[index + 1];
  multiply<count>(values);
}
