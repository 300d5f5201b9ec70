#include "core/engine/remote/transport.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

namespace fftscope::remote {
namespace {

constexpr std::chrono::milliseconds tick{100};
constexpr std::size_t most_printed = 4096;
constexpr std::size_t longest_banner = std::size_t{1} << 20;

/// Runs its arguments, and ends them once descriptor 3 is closed. A server ends by itself within that
/// second, but a job that is still queued reads nothing and would keep its place.
constexpr const char* watchdog =
    R"((read -r _ <&3; sleep 1; kill -s CONT 0; kill 0) >/dev/null 2>&1 & exec "$@" 3<&-)";

bool mentions(const std::string& printed, std::initializer_list<std::string_view> phrases) {
  const std::string text = lower_case(printed);
  return std::ranges::any_of(phrases,
                             [&](std::string_view phrase) { return text.find(phrase) != std::string::npos; });
}

/// The last few lines as one, with nothing in them that a terminal would obey.
std::string last_lines(const std::string& printed, std::size_t most) {
  std::vector<std::string> lines = split(printed, '\n');
  std::erase(lines, "");
  std::string text = fmt::format("{}", fmt::join(std::span(lines).last(std::min(most, lines.size())), " | "));
  std::ranges::replace_if(
      text, [](char c) { return c < ' ' || c > '~'; }, '?');
  return text.substr(text.size() - std::min<std::size_t>(text.size(), 300));
}

std::string key_advice(const Machine& machine) {
  return fmt::format(
      "{} asks for a password, which fftscope never handles. Log in with a key (ssh-copy-id, then "
      "ssh-add), or keep a shared connection open with ssh's ControlMaster.",
      machine.name);
}

/// Why a command ended before its server had greeted.
std::string failure_to_start(const Machine& machine, const std::string& printed, int status) {
  constexpr int not_found = 127;
  if (mentions(printed, {"identification has changed"}))
    return fmt::format("The host key of {} has changed. Ask its administrator whether it should have.",
                       machine.name);
  if (mentions(printed, {"host key verification failed"}))
    return fmt::format(
        "The host key of {} is not known yet. Run ssh to it once in a terminal, and check and accept "
        "the key.",
        machine.name);
  if (mentions(printed, {"permission denied (", "too many authentication failures"}))
    return key_advice(machine);
  if (mentions(printed, {"see fftscope-cli --help"}))
    return fmt::format(
        "The fftscope-cli on {} is too old to have the serve command, or was called wrongly. Install "
        "this release there.",
        machine.name);
  if (status == not_found || mentions(printed, {"fftscope-cli: no such file"}))
    return fmt::format(
        "A program that {} needs was not found. If that is fftscope-cli, install it there, or give "
        "its full path, as in --machine '{}=ssh {} /opt/bin/fftscope-cli serve'.",
        machine.name, machine.name, machine.command.empty() ? machine.name : "HOST");
  if (machine.command.empty()) return fmt::format("ssh could not start fftscope-cli on {}.", machine.name);
  return fmt::format("The command for {} ended before it had started fftscope-cli serve.", machine.name);
}

std::string failure_of_link(const Machine& machine, const std::string& printed) {
  if (mentions(printed, {"preempt"}))
    return fmt::format("The job on {} was pre-empted. Connect again.", machine.name);
  if (mentions(printed, {"time limit"}))
    return fmt::format("The job on {} reached its time limit. Connect again.", machine.name);
  return fmt::format("The link to {} was cut. Connect again.", machine.name);
}

}  // namespace

Transport::Transport(Machine machine, std::chrono::duration<double> timeout, std::stop_token stop)
    : machine_(std::move(machine)), timeout_(timeout), stop_(std::move(stop)) {
  Pipe input;
  Pipe output;
  Pipe errors;
  Pipe lifeline;
  std::vector<std::string> words{"/bin/sh", "-c", watchdog, "sh"};
  std::ranges::copy(machine_.words(), std::back_inserter(words));
  process_ = start_process({.words = words,
                            .environment = {{"SSH_ASKPASS_REQUIRE", "never"}},
                            .descriptors = {{input.reading.number(), STDIN_FILENO},
                                            {output.writing.number(), STDOUT_FILENO},
                                            {errors.writing.number(), STDERR_FILENO},
                                            {lifeline.reading.number(), 3}},
                            .has_own_session = true});
  input_ = std::move(input.writing);
  output_ = std::move(output.reading);
  errors_ = std::move(errors.reading);
  lifeline_ = std::move(lifeline.writing);
}

Transport::~Transport() {
  if (process_ != 0) std::thread([process = process_] { waitpid(process, nullptr, 0); }).detach();
}

Descriptor Transport::await_greeting(const std::function<void(const std::string&)>& queued) {
  // Byte by byte, since the messages follow at once.
  std::string line;
  std::size_t skipped = 0;
  while (!line.ends_with('\n') || !line.starts_with(greeting)) {
    if (line.ends_with('\n')) note(std::exchange(line, {}));
    if (char next = 0; read_some(std::as_writable_bytes(std::span(&next, 1))) > 0) {
      line += next;
      if (++skipped > longest_banner)
        throw EngineError(fmt::format("The command for {} prints on and on, but is not fftscope-cli serve.",
                                      machine_.name));
      continue;
    }
    const std::string latest = last_lines(printed_ + line, 1);
    if (latest.ends_with(':') && mentions(latest, {"password", "passphrase", "passcode"}))
      fail(key_advice(machine_));
    if (is_queued_) {
      silence_ = {};
      queued(latest);
    }
  }
  const std::vector<std::string> versions = split(line.substr(greeting.size()), ',');
  if (to_integer(versions.front()) != protocol_version) {
    throw EngineError(fmt::format(
        "{} has {}, which speaks another protocol than this {}. Install the same release on both.",
        machine_.name, last_lines(versions.back(), 1), "release " FFTSCOPE_VERSION));
  }
  greeted_ = true;
  printed_.clear();
  return std::move(input_);
}

void Transport::read(std::span<std::byte> target, const std::function<void()>& ping) {
  while (!target.empty()) {
    if (const auto now = std::chrono::steady_clock::now(); now - last_ping_ > timeout_ / 8) {
      last_ping_ = now;
      ping();
    }
    target = target.subspan(read_some(target));
  }
}

std::size_t Transport::read_some(std::span<std::byte> target) {
  throw_if_stopped(stop_);
  std::array<pollfd, 2> streams{{{output_.number(), POLLIN}, {errors_.number(), POLLIN}}};
  const auto start = std::chrono::steady_clock::now();
  poll(streams.data(), streams.size(), tick.count());
  if (streams[1].revents != 0) read_errors();
  if (streams[0].revents != 0) {
    const ssize_t count = ::read(output_.number(), target.data(), target.size());
    if (count <= 0) explain_end();
    if (greeted_) silence_ = {};
    return count;
  }
  silence_ += std::min<std::chrono::duration<double>>(tick, std::chrono::steady_clock::now() - start);
  if (silence_ < timeout_) return 0;
  fail(fmt::format("{} {} for {} s. {}, or allow more with --timeout.", machine_.name,
                   greeted_ ? "has been silent" : "did not answer", format_number(timeout_.count()),
                   greeted_ ? "The link has stalled: connect again" : "Check that it can be reached"));
}

void Transport::note(std::string_view printed) {
  printed_ += printed;
  printed_.erase(0, printed_.size() - std::min(printed_.size(), most_printed));
}

bool Transport::read_errors() {
  std::array<char, most_printed> text{};
  const ssize_t count = ::read(errors_.number(), text.data(), text.size());
  if (count > 0) {
    note({text.data(), static_cast<std::size_t>(count)});
    // Only the latest line counts, since a login banner may speak of queued jobs too.
    const std::string latest = last_lines(printed_, 1);
    is_queued_ = mentions(latest, {"queued", "waiting for", "temporarily disabled"}) ||
                 (is_queued_ && mentions(latest, {"srun:", "salloc:"}));
  }
  if (count <= 0) errors_ = Descriptor();
  return count > 0;
}

void Transport::explain_end() {
  // The reason comes on standard error, and perhaps a moment later.
  int status = 0;
  const auto deadline = std::chrono::steady_clock::now() + 20 * tick;
  while (std::chrono::steady_clock::now() < deadline) {
    pollfd errors{errors_.number(), POLLIN};
    if (poll(&errors, 1, process_ == 0 ? 0 : 10) > 0 && read_errors()) continue;
    if (process_ == 0) break;
    if (waitpid(process_, &status, WNOHANG) != 0) process_ = 0;
  }
  fail(greeted_ ? failure_of_link(machine_, printed_)
                : failure_to_start(machine_, printed_, WEXITSTATUS(status)));
}

void Transport::fail(const std::string& complaint) const {
  const std::string said = last_lines(printed_, 2);
  throw EngineError(said.empty() ? complaint : fmt::format("{} It printed: \"{}\"", complaint, said));
}

}  // namespace fftscope::remote
