#include "core/engine/remote/transport.hpp"

#include <fmt/ranges.h>
#include <poll.h>
#include <sys/wait.h>
#include <unistd.h>

#include <thread>

#include "core/engine/remote/link_diagnosis.hpp"

namespace fftscope::remote {
namespace {

constexpr std::chrono::milliseconds tick{100};
constexpr std::size_t most_printed = 4096;
constexpr std::size_t longest_banner = std::size_t{1} << 20;

/// Runs its arguments, and ends them once descriptor 3 is closed. A server ends by itself within that
/// second, but a job that is still queued reads nothing and would keep its place.
constexpr const char* watchdog =
    R"((read -r _ <&3; sleep 1; kill -s CONT 0; kill 0) >/dev/null 2>&1 & exec "$@" 3<&-)";

std::string last_lines(const std::string& printed, std::size_t most) {
  std::vector<std::string> lines = split(printed, '\n');
  std::erase(lines, "");
  const std::string text =
      fmt::format("{}", fmt::join(std::span(lines).last(std::min(most, lines.size())), " | "));
  return text.substr(text.size() - std::min<std::size_t>(text.size(), 300));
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

Descriptor Transport::await_greeting(const std::function<void(const LinkStatus&)>& waiting) {
  // Byte by byte, since the messages follow at once.
  std::string line;
  std::size_t skipped = 0;
  while (!line.ends_with('\n') || line.find(greeting) == std::string::npos) {
    if (line.ends_with('\n')) note(std::exchange(line, {}));
    if (char next = 0; read_some(std::as_writable_bytes(std::span(&next, 1))) > 0) {
      line += next;
      if (++skipped > longest_banner)
        throw EngineError(fmt::format("The command for {} prints on and on, but is not fftscope-cli serve.",
                                      machine_.name));
      continue;
    }
    if (asks_for_password(last_lines(printed_ + line, 1))) fail(key_advice(machine_));
    waiting(scheduler_line_.empty() ? LinkStatus() : LinkStatus{LinkState::queued, scheduler_line_});
  }
  if (!line.starts_with(greeting)) {
    throw EngineError(
        fmt::format("The command for {} puts a label before each line, which garbles the stream. Leave out "
                    "srun's --label or -l, and unset SLURM_LABELIO.",
                    machine_.name));
  }
  const std::vector<std::string> versions = split(line.substr(greeting.size()), ',');
  if (to_integer(versions.front()) != protocol_version) {
    throw EngineError(fmt::format(
        "{} has {}, which speaks another protocol than this {}. Install the same release on both.",
        machine_.name, last_lines(versions.back(), 1), "release " FFTSCOPE_VERSION));
  }
  greeted_ = true;
  scheduler_line_.clear();
  silence_ = {};
  printed_.clear();
  return std::move(input_);
}

void Transport::read(std::span<std::byte> target, const std::function<void()>& ping) {
  for (std::span<std::byte> rest = target; !rest.empty(); rest = rest.subspan(read_some(rest))) {
    if (const auto now = std::chrono::steady_clock::now(); now - last_ping_ > timeout_ / 8) {
      last_ping_ = now;
      ping();
    }
  }
  const std::string_view start(reinterpret_cast<const char*>(target.data()),
                               std::min(target.size(), 2 * greeting.size()));
  if (start.find(greeting) != std::string_view::npos) {
    throw EngineError(fmt::format(
        "The command for {} started more than one fftscope-cli serve, as srun does for each task. Give srun "
        "-n 1.",
        machine_.name));
  }
}

std::size_t Transport::read_some(std::span<std::byte> target) {
  throw_if_stopped(stop_);
  std::array<pollfd, 2> streams{{{output_.number(), POLLIN}, {errors_.number(), POLLIN}}};
  const auto start = std::chrono::steady_clock::now();
  poll(streams.data(), streams.size(), tick.count());
  if (streams[1].revents != 0) read_errors();
  const ssize_t count = streams[0].revents != 0 ? ::read(output_.number(), target.data(), target.size()) : 0;
  if (streams[0].revents != 0 && count <= 0) explain_end();
  silence_ += std::min<std::chrono::duration<double>>(tick, std::chrono::steady_clock::now() - start);
  // Whatever is printed before the greeting is no answer.
  if (!scheduler_line_.empty() || (greeted_ && count > 0)) silence_ = {};
  if (silence_ < timeout_) return count;
  fail(fmt::format("{} {} for {} s. {}, or allow more with --timeout.",
                   machine_.is_own_process() ? "The engine" : machine_.name,
                   greeted_ ? "has been silent" : "did not answer", format_number(timeout_.count()),
                   machine_.is_own_process() ? "Its process has stalled: run again"
                                             : (greeted_ ? "The link has stalled: connect again"
                                                         : "Check that it can be reached")));
}

void Transport::note(std::string_view printed) {
  printed_ += printed;
  printed_.erase(0, printed_.size() - std::min(printed_.size(), most_printed));
}

void Transport::follow_queue(std::string_view printed) {
  // A line may come in pieces, so the last one is looked at again.
  error_line_ += printed;
  for (const std::string& line : split(error_line_, '\n')) {
    if (!line.empty()) scheduler_line_ = is_queued_after(line, !scheduler_line_.empty()) ? line : "";
  }
  error_line_ = error_line_.substr(error_line_.rfind('\n') + 1, most_printed);
}

bool Transport::read_errors() {
  std::array<char, most_printed> text{};
  const ssize_t count = ::read(errors_.number(), text.data(), text.size());
  const std::string_view printed(text.data(), std::max<ssize_t>(count, 0));
  note(printed);
  if (!greeted_) follow_queue(printed);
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
  if (machine_.is_own_process()) fail(failure_of_own_process(machine_, status));
  fail(greeted_ ? failure_of_link(machine_, printed_)
                : failure_to_start(machine_, printed_, WEXITSTATUS(status)));
}

void Transport::fail(const std::string& complaint) const {
  const std::string said = last_lines(printed_, 2);
  throw EngineError(said.empty() ? complaint : fmt::format("{}{}\"{}\"", complaint, quotation_lead, said));
}

}  // namespace fftscope::remote
