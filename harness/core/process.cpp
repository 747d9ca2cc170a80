#include "core/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <charconv>
#include <chrono>
#include <csignal>
#include <cstring>
#include <string_view>

// A guardian process stands between the caller and the program. It adopts the program's orphans, and kills
// them all when the program ends or the lifeline to the caller closes, which even `kill -9` makes it do.
// The caller may have threads, so nothing after fork() allocates.

namespace kernelfarm {
namespace {

constexpr int not_started = 127;
constexpr int lifeline_descriptor = 3;

/// What the guardian sends up the lifeline.
struct Ending {
  int wait_status = 0;
  double cpu_seconds = 0;
};

struct Launch {
  std::vector<char*> words;
  std::vector<char*> environment;
  const char* directory = "";
};

struct Channel {
  FileHandle ours;
  FileHandle theirs;
};

Channel open_pipe() {
  std::array<int, 2> ends{};
  if (::pipe2(ends.data(), O_CLOEXEC) != 0) throw_system_error("cannot open a pipe");
  return {FileHandle(ends[0]), FileHandle(ends[1])};
}

Channel open_lifeline() {
  std::array<int, 2> ends{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw_system_error("cannot open a socket pair");
  }
  return {FileHandle(ends[0]), FileHandle(ends[1])};
}

Launch prepare_launch(const std::vector<std::string>& command, const ProcessOptions& options) {
  Launch launch{.directory = options.directory.c_str()};
  for (const std::string& word : command) launch.words.push_back(const_cast<char*>(word.c_str()));
  launch.words.push_back(nullptr);
  for (const std::string& entry : options.environment) {
    launch.environment.push_back(const_cast<char*>(entry.c_str()));
  }
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view prefix(*entry, std::strcspn(*entry, "=") + 1);
    const auto replaces = [&](const std::string& added) { return added.starts_with(prefix); };
    if (std::ranges::none_of(options.environment, replaces)) launch.environment.push_back(*entry);
  }
  launch.environment.push_back(nullptr);
  return launch;
}

[[noreturn]] void become_program(const Launch& launch) {
  ::setpgid(0, 0);
  ::close(lifeline_descriptor);
  std::signal(SIGPIPE, SIG_DFL);
  sigset_t none;
  ::sigemptyset(&none);
  ::sigprocmask(SIG_SETMASK, &none, nullptr);
  const bool in_place = *launch.directory == '\0' || ::chdir(launch.directory) == 0;
  if (in_place) ::execvpe(launch.words[0], launch.words.data(), launch.environment.data());
  const char* subject = in_place ? launch.words[0] : launch.directory;
  for (const char* part : {subject, ": error: cannot be started: ", ::strerrordesc_np(errno), "\n"}) {
    if (::write(STDERR_FILENO, part, std::strlen(part)) < 0) break;
  }
  ::_exit(not_started);
}

/// Returns once the program has ended or the lifeline has closed. The program is left unreaped, so that its
/// process group's id cannot pass to a stranger.
void await_program(pid_t program) {
  sigset_t child_ended;
  ::sigemptyset(&child_ended);
  ::sigaddset(&child_ended, SIGCHLD);
  const int signals = ::signalfd(-1, &child_ended, 0);
  std::array<pollfd, 2> watched{{{lifeline_descriptor, POLLIN, 0}, {signals, POLLIN, 0}}};
  while (::poll(watched.data(), watched.size(), -1) > 0 && watched[0].revents == 0) {
    signalfd_siginfo notice;
    if (::read(signals, &notice, sizeof notice) < 0) return;
    siginfo_t state{};
    ::waitid(P_PID, program, &state, WEXITED | WNOHANG | WNOWAIT);
    if (state.si_pid == program) return;
  }
}

/// Kills and reaps this process's children, among them any that left the program's process group.
bool kill_adopted_children() {
  const FileHandle list(::open("/proc/thread-self/children", O_RDONLY));
  std::array<char, 4096> text;
  const ssize_t size = ::read(list.get(), text.data(), text.size());
  const char* end = text.data() + std::max<ssize_t>(size, 0);
  pid_t child = 0;
  // Each id ends in a space, so one that the buffer cut short is left for the next round.
  for (auto parsed = std::from_chars(text.data(), end, child); parsed.ec == std::errc() && parsed.ptr != end;
       parsed = std::from_chars(parsed.ptr + 1, end, child)) {
    ::kill(child, SIGKILL);
    ::waitpid(child, nullptr, 0);
  }
  return size > 0;
}

double seconds_of(const timeval& time) {
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_usec) / 1e6;
}

/// `descriptors` become 0 to 3: the three standard streams, then the lifeline.
[[noreturn]] void become_guardian(const Launch& launch, std::array<int, 4> descriptors) {
  sigset_t all;
  ::sigfillset(&all);
  ::sigprocmask(SIG_SETMASK, &all, nullptr);
  std::signal(SIGCHLD, SIG_DFL);
  ::setpgid(0, 0);
  ::prctl(PR_SET_CHILD_SUBREAPER, 1);
  for (int& descriptor : descriptors) descriptor = ::fcntl(descriptor, F_DUPFD, lifeline_descriptor + 1);
  for (int place = 0; place <= lifeline_descriptor; ++place) ::dup2(descriptors[place], place);
  ::closefrom(lifeline_descriptor + 1);

  const pid_t program = ::fork();
  if (program < 0) ::_exit(not_started);
  if (program == 0) become_program(launch);
  ::setpgid(program, program);
  await_program(program);

  Ending ending;
  ::kill(-program, SIGKILL);
  ::kill(program, SIGKILL);
  ::waitpid(program, &ending.wait_status, 0);
  while (::waitpid(-program, nullptr, 0) > 0 || kill_adopted_children()) {
  }
  rusage usage{};
  ::getrusage(RUSAGE_CHILDREN, &usage);
  ending.cpu_seconds = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
  ::send(lifeline_descriptor, &ending, sizeof ending, MSG_NOSIGNAL);
  ::_exit(0);
}

/// Takes what is waiting in a stream, and stops watching it at its end.
void drain_stream(pollfd& stream, std::string& kept, std::size_t limit) {
  if (stream.revents == 0) return;
  std::array<char, 65536> block;
  const ssize_t count = ::read(stream.fd, block.data(), block.size());
  if (count > 0) kept.append(block.data(), std::min<std::size_t>(count, limit - kept.size()));
  if (count == 0 || (count < 0 && errno != EINTR)) stream.fd = -1;
}

/// Reads both streams until the guardian has spoken and nothing more is waiting.
void collect_output(std::array<pollfd, 3> watched, const ProcessOptions& options, ProcessResult& result) {
  auto& [output, errors, lifeline] = watched;
  const auto start = std::chrono::steady_clock::now();
  while (true) {
    int wait_ms = -1;
    if (lifeline.fd < 0) {
      wait_ms = 0;
    } else if (options.timeout_seconds > 0 && !result.timed_out) {
      const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
      const double left = options.timeout_seconds - elapsed.count();
      result.timed_out = left <= 0;
      if (result.timed_out) ::shutdown(lifeline.fd, SHUT_WR);
      wait_ms = static_cast<int>(std::clamp(left, 0.0, 3600.0) * 1000) + 1;
    }
    const int ready = ::poll(watched.data(), watched.size(), wait_ms);
    if (ready == 0 && lifeline.fd < 0) return;
    if (ready <= 0) continue;
    drain_stream(output, result.output, options.output_limit);
    drain_stream(errors, result.errors, options.output_limit);
    if (lifeline.revents != 0) lifeline.fd = -1;
  }
}

}  // namespace

ProcessResult run_process(const std::vector<std::string>& command, const ProcessOptions& options) {
  const Launch launch = prepare_launch(command, options);
  const FileHandle no_input(::open("/dev/null", O_RDONLY | O_CLOEXEC));
  Channel output = open_pipe();
  Channel errors = open_pipe();
  Channel lifeline = open_lifeline();

  const pid_t guardian = ::fork();
  if (guardian < 0) throw_system_error("cannot start " + command.at(0));
  if (guardian == 0) {
    const Channel& error_channel = options.merge_errors ? output : errors;
    become_guardian(launch,
                    {no_input.get(), output.theirs.get(), error_channel.theirs.get(), lifeline.theirs.get()});
  }
  for (Channel* channel : {&output, &errors, &lifeline}) channel->theirs = FileHandle();

  ProcessResult result;
  collect_output(
      {{{output.ours.get(), POLLIN, 0}, {errors.ours.get(), POLLIN, 0}, {lifeline.ours.get(), POLLIN, 0}}},
      options, result);
  Ending ending;
  const bool reported = ::recv(lifeline.ours.get(), &ending, sizeof ending, MSG_WAITALL) == sizeof ending;
  int guardian_status = 0;
  while (::waitpid(guardian, &guardian_status, 0) < 0 && errno == EINTR) {
  }
  const int status = reported ? ending.wait_status : guardian_status;
  result.exit_status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
  result.signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  result.cpu_seconds = ending.cpu_seconds;
  return result;
}

}  // namespace kernelfarm
