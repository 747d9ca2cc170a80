#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace kernelfarm {

/// What became of an instance, or of one problem that it ran.
enum class Status : std::uint8_t {
  ok,
  no_device,
  unsupported,
  wrong,
  crashed,
  hung,
  compile_failed,
  compile_timeout,
  compile_killed,
};

std::span<const Status> all_statuses();
std::string_view status_name(Status status);
std::optional<Status> find_status(std::string_view name);

constexpr bool is_skip(Status status) { return status == Status::no_device || status == Status::unsupported; }
constexpr bool is_failure(Status status) { return status != Status::ok && !is_skip(status); }

}  // namespace kernelfarm
