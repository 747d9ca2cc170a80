#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

#include "core/files.hpp"

namespace kernelfarm {

/// An empty folder that lasts as long as this object.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string pattern = std::filesystem::temp_directory_path() / "kernelfarm-test-XXXXXX";
    if (::mkdtemp(pattern.data()) == nullptr) throw_system_error(pattern);
    path_ = pattern;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code in_use;
    std::filesystem::remove_all(path_, in_use);
  }

  [[nodiscard]] const Path& path() const { return path_; }

  /// Returns the file's path.
  Path write(const Path& name, std::string_view contents) {
    write_file_atomically(path_ / name, contents);
    return path_ / name;
  }

 private:
  Path path_;
};

}  // namespace kernelfarm
