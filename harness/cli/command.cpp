#include "cli/command.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <utility>

#include "core/error.hpp"

namespace kernelfarm {
namespace {

CLI::Option* declare(CLI::App& app, const Option& option) {
  if (option.text != nullptr) return app.add_option(option.names, *option.text, option.help);
  if (option.list != nullptr) return app.add_option(option.names, *option.list, option.help);
  if (option.integer != nullptr) return app.add_option(option.names, *option.integer, option.help);
  if (option.real != nullptr) return app.add_option(option.names, *option.real, option.help);
  return app.add_flag(option.names, *option.flag, option.help);
}

}  // namespace

CommandLine::CommandLine(std::string name, std::string summary, std::string examples)
    : name_(std::move(name)), summary_(std::move(summary)), examples_(std::move(examples)) {}

Option& CommandLine::add(std::string names, std::string help) {
  return options_.emplace_back(Option{.names = std::move(names), .help = std::move(help)});
}

Option& CommandLine::add(std::string names, std::string& value, std::string help) {
  Option& option = add(std::move(names), std::move(help));
  option.text = &value;
  return option;
}

Option& CommandLine::add(std::string names, std::vector<std::string>& values, std::string help) {
  Option& option = add(std::move(names), std::move(help));
  option.list = &values;
  return option;
}

Option& CommandLine::add(std::string names, int& value, std::string help) {
  Option& option = add(std::move(names), std::move(help));
  option.integer = &value;
  return option;
}

Option& CommandLine::add(std::string names, double& value, std::string help) {
  Option& option = add(std::move(names), std::move(help));
  option.real = &value;
  return option;
}

Option& CommandLine::add(std::string names, bool& flag, std::string help) {
  Option& option = add(std::move(names), std::move(help));
  option.flag = &flag;
  return option;
}

bool CommandLine::parse(const Arguments& arguments) const {
  CLI::App app(summary_, "kernelfarm " + name_);
  app.footer("Examples:\n" + examples_);
  for (const Option& option : options_) declare(app, option)->required(option.is_required);
  try {
    app.parse(Arguments(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::CallForHelp&) {
    fmt::print("{}", app.help());
    return false;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{} (see `kernelfarm {} --help`)", error.what(), name_));
  }
  return true;
}

}  // namespace kernelfarm
