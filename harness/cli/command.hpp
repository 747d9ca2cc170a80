#pragma once

#include <string>
#include <vector>

namespace kernelfarm {

/// The words after the subcommand's name.
using Arguments = std::vector<std::string>;

/// One option or positional argument of a subcommand.
struct Option {
  std::string names;  ///< "--family", or "BUILD_DIR" for a positional one
  std::string help;
  // Exactly one of these is set.
  std::string* text = nullptr;
  std::vector<std::string>* list = nullptr;
  int* integer = nullptr;
  double* real = nullptr;
  bool* flag = nullptr;
  bool is_required = false;

  Option& required() {
    is_required = true;
    return *this;
  }
};

/// Declares a subcommand's options. Only command.cpp includes CLI11, which is slow to compile.
class CommandLine {
 public:
  CommandLine(std::string name, std::string summary, std::string examples);

  Option& add(std::string names, std::string& value, std::string help);
  Option& add(std::string names, std::vector<std::string>& values, std::string help);
  Option& add(std::string names, int& value, std::string help);
  Option& add(std::string names, double& value, std::string help);
  Option& add(std::string names, bool& flag, std::string help);

  /// False when it printed the help and there is nothing to do. Throws InputError.
  [[nodiscard]] bool parse(const Arguments& arguments) const;

 private:
  Option& add(std::string names, std::string help);

  std::string name_;
  std::string summary_;
  std::string examples_;
  std::vector<Option> options_;
};

}  // namespace kernelfarm
