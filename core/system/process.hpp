#pragma once

#include <sys/types.h>

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace fftscope {

/// An open file descriptor, which is closed with its owner.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  [[nodiscard]] int number() const { return number_; }

 private:
  int number_;
};

struct Pipe {
  /// Throws Error.
  Pipe();

  Descriptor reading;
  Descriptor writing;
};

struct ProcessOptions {
  /// The program, found on the path, and its arguments. No shell reads them.
  std::vector<std::string> words;
  /// These replace or join the variables of this process.
  std::map<std::string, std::string> environment;
  /// Each is a descriptor of this process, and its number in the new one.
  std::vector<std::pair<int, int>> descriptors;
  /// If set, the child calls setsid: it has no terminal to prompt on, and a process group of its own.
  bool has_own_session = false;
  /// Where it starts; empty for the working folder.
  std::string folder;
};

/// The new process starts with no signal blocked, and with the default action for SIGPIPE and SIGXFSZ. Throws
/// InputError.
pid_t start_process(ProcessOptions options);

/// What a shell adds to the number of the signal that ended a process.
inline constexpr int signalled_status = 128;
/// Gives a child's status as a shell does. `ended` is called while its ID cannot yet be used again.
int wait_for_process(pid_t process, const std::function<void()>& ended);

/// The living processes whose environment started with `variable`, which is a name, = and a value.
std::vector<pid_t> processes_with_variable(const std::string& variable);
std::string name_of_process(pid_t process);

/// A path by which another process of this user can open a descriptor of this one.
std::string path_of(int descriptor);

}  // namespace fftscope
