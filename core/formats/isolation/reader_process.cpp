#include "core/formats/isolation/reader_process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <mutex>

#include "core/system/module.hpp"
#include "core/system/process.hpp"

namespace fftscope {
namespace {

/// A reader takes requests on its standard input, and answers on this.
constexpr int answers_descriptor = 3;

/// Each answer is preceded by one of these, and by the particulars of a failure.
enum class ReaderOutcome { done, which_variable, input_error, out_of_memory };

Packet failure_packet(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const WhichVariable& choice) {
    return Packet::of(ReaderOutcome::which_variable, message_of(error), choice.path, choice.variables);
  } catch (const OutOfMemory&) {
    return Packet::of(ReaderOutcome::out_of_memory, message_of(error));
  } catch (const std::exception&) {
    return Packet::of(ReaderOutcome::input_error, message_of(error));
  }
}

class ReaderProcess {
 public:
  ReaderProcess() {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0)
      throw Error(fmt::format("A socket cannot be made: {}. See ulimit -n.", std::strerror(errno)));
    requests_ = Descriptor(ends[0]);
    const Descriptor its_requests(ends[1]);
    Pipe answers;
    fcntl(answers.reading.number(), F_SETPIPE_SZ, 1 << 20);  // Only for speed.
    // What a dying library prints is of no use to the user.
    const Descriptor nowhere(open("/dev/null", O_WRONLY | O_CLOEXEC));
    process_ = start_process({.words = {path_beside_core("fftscope-reader")},
                              .descriptors = {{its_requests.number(), STDIN_FILENO},
                                              {nowhere.number(), STDOUT_FILENO},
                                              {nowhere.number(), STDERR_FILENO},
                                              {answers.writing.number(), answers_descriptor}},
                              .has_own_session = true});
    answers_ = std::move(answers.reading);
  }
  ReaderProcess(const ReaderProcess&) = delete;
  ReaderProcess& operator=(const ReaderProcess&) = delete;
  ~ReaderProcess() {
    if (!is_ours()) return;
    shutdown(requests_.number(), SHUT_RDWR);
    std::thread([process = process_] { waitpid(process, nullptr, 0); }).detach();
  }

  /// A forked child inherits its parent's readers, and must leave them alone.
  [[nodiscard]] bool is_ours() const { return owner_ == getpid(); }

  /// Nothing if the reader has died.
  [[nodiscard]] std::optional<Packet> exchange(const Packet& packet) const {
    const std::string bytes = packet.head();
    for (std::string_view rest = bytes; !rest.empty();) {
      const ssize_t sent = send(requests_.number(), rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent < 0 && errno != EINTR) return std::nullopt;
      rest.remove_prefix(std::max<ssize_t>(sent, 0));
    }
    return next();
  }

  [[nodiscard]] std::optional<Packet> next() const { return Packet::receive(answers_.number()); }

  [[nodiscard]] bool has_ended() const {
    pollfd answers{answers_.number(), POLLIN};
    return poll(&answers, 1, 0) != 0;
  }

 private:
  pid_t owner_ = getpid();
  pid_t process_ = 0;
  Descriptor requests_;
  Descriptor answers_;
};

class IdleReaders {
 public:
  /// Never destroyed, since an abandoned job may still be reading at exit.
  static IdleReaders& all() {
    static auto* const readers = new IdleReaders;
    return *readers;
  }

  std::unique_ptr<ReaderProcess> take() {
    std::unique_lock lock(mutex_);
    std::erase_if(readers_, [](const auto& reader) { return !reader->is_ours() || reader->has_ended(); });
    if (readers_.empty()) {
      lock.unlock();
      return std::make_unique<ReaderProcess>();
    }
    auto reader = std::move(readers_.back());
    readers_.pop_back();
    return reader;
  }

  void give_back(std::unique_ptr<ReaderProcess> reader) {
    const std::scoped_lock lock(mutex_);
    readers_.push_back(std::move(reader));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<ReaderProcess>> readers_;
};

/// Ends the process even while a library is stuck in a loop.
void end_when_abandoned() {
  std::thread([] {
    for (pollfd requests{STDIN_FILENO, POLLRDHUP}; poll(&requests, 1, -1) <= 0;) continue;
    std::_Exit(0);
  }).detach();
}

}  // namespace

Packet ask_reader(const Packet& request, const std::string& name) {
  std::unique_ptr<ReaderProcess> reader = IdleReaders::all().take();
  const auto alive = [&](std::optional<Packet> packet) {
    if (!packet) throw InputError(complaint_of_crash(name));
    return std::move(*packet);
  };
  Packet report = alive(reader->exchange(request));
  const auto outcome = report.take<ReaderOutcome>();
  if (outcome == ReaderOutcome::done) {
    Packet answer = alive(reader->next());
    // A reader that has sent a large array is ended, which frees the memory that it worked in.
    if (!answer.has_large_array()) IdleReaders::all().give_back(std::move(reader));
    return answer;
  }
  // A reader that has met damage is not used again, since its memory may have suffered.
  const auto message = report.take<std::string>();
  if (outcome == ReaderOutcome::out_of_memory) throw OutOfMemory(message);
  if (outcome == ReaderOutcome::input_error) throw InputError(message);
  IdleReaders::all().give_back(std::move(reader));
  const auto path = report.take<std::string>();
  throw WhichVariable(message, path, report.take<std::vector<Variable>>());
}

void serve_as_reader(const std::function<Packet(Packet&)>& answer) {
  end_on_crash_in_reading({.words =
                               [](const std::string& complaint) {
                                 return Packet::of(ReaderOutcome::input_error, complaint).head();
                               },
                           .descriptor = answers_descriptor});
  end_when_abandoned();
  // The result lends its arrays to the pipe, so it lives until the next request shows that it has been
  // received.
  Packet result;
  while (std::optional<Packet> request = Packet::receive(STDIN_FILENO)) {
    result = {};
    try {
      result = answer(*request);
      Packet::of(ReaderOutcome::done).send_with_arrays(answers_descriptor);
      result.send_with_arrays(answers_descriptor);
    } catch (const std::exception&) {
      failure_packet(std::current_exception()).send_with_arrays(answers_descriptor);
    }
  }
  std::_Exit(0);
}

}  // namespace fftscope
