#include "measure/gpu_lock.hpp"

#include <sys/stat.h>

namespace kernelfarm {

FileHandle lock_gpu(const std::string& device_id) {
  // Not under TMPDIR, which differs between the jobs that must exclude each other.
  FileHandle lock = lock_file("/tmp/kernelfarm-gpu-" + device_id + ".lock");
  ::fchmod(lock.get(), S_IRUSR | S_IRGRP | S_IROTH);
  return lock;
}

}  // namespace kernelfarm
