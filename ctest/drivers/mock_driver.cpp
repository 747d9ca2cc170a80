// Stands for libcuda.so.1 and for the HIP runtime. Its first call answers with MOCK_DRIVER_ERROR.
#include <cstdlib>

namespace {

int mock_error() {
  const char* text = std::getenv("MOCK_DRIVER_ERROR");
  return text == nullptr ? 0 : static_cast<int>(std::strtol(text, nullptr, 10));
}

constexpr const char* mock_name = "MOCK_ERROR_NAME";
constexpr const char* mock_text = "the mock driver is out of order";

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): the vendors' names
extern "C" {

int cuInit(unsigned /*flags*/) { return mock_error(); }

int cuGetErrorName(int /*error*/, const char** name) {
  *name = mock_name;
  return 0;
}

int cuGetErrorString(int /*error*/, const char** text) {
  *text = mock_text;
  return 0;
}

int hipGetDeviceCount(int* count) {
  *count = 0;
  return mock_error();
}

const char* hipGetErrorName(int /*error*/) { return mock_name; }
const char* hipGetErrorString(int /*error*/) { return mock_text; }
}
// NOLINTEND(readability-identifier-naming)
