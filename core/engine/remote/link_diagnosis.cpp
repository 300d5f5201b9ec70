#include "core/engine/remote/link_diagnosis.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <csignal>
#include <cstring>

#include "core/array/words.hpp"

namespace fftscope::remote {
namespace {

bool mentions(const std::string& printed, std::initializer_list<std::string_view> phrases) {
  const std::string text = lower_case(printed);
  return std::ranges::any_of(phrases,
                             [&](std::string_view phrase) { return text.find(phrase) != std::string::npos; });
}

}  // namespace

bool asks_for_password(const std::string& line) {
  return line.ends_with(':') && mentions(line, {"password", "passphrase", "passcode"});
}

bool is_queued_after(const std::string& line, bool was_queued) {
  if (mentions(line, {"queued and waiting for resources", "pending job allocation", "disabled, retrying",
                      "qsub: waiting for job", "<<waiting for dispatch", "job to be scheduled",
                      "waiting for job to start"}))
    return true;
  if (mentions(line, {"has been allocated", "granted job allocation", "step created"})) return false;
  // Slurm may have more to say about a job that still waits.
  return was_queued && (line.starts_with("srun:") || line.starts_with("salloc:"));
}

std::string key_advice(const Machine& machine) {
  return fmt::format(
      "{} asks for a password, which fftscope never handles. Log in with a key (ssh-copy-id, then "
      "ssh-add), or keep a shared connection open with ssh's ControlMaster.",
      machine.name);
}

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
  if (mentions(printed, {"too many authentication failures"}))
    return fmt::format(
        "{} gave up before ssh had offered the right key. Name that key in ~/.ssh/config, with IdentityFile "
        "and IdentitiesOnly yes.",
        machine.name);
  if (mentions(printed, {"permission denied ("}) && mentions(printed, {"publickey"}))
    return fmt::format(
        "{} accepted no key of yours. Check the user name, load the key with ssh-add, or install it there "
        "with ssh-copy-id.",
        machine.name);
  if (mentions(printed, {"permission denied ("})) return key_advice(machine);
  if (mentions(printed, {"see fftscope-cli --help"}))
    return fmt::format(
        "The fftscope-cli on {} is too old to have the serve command, or was called wrongly. Install "
        "this release there.",
        machine.name);
  // Shells and schedulers each have their own words for it.
  const bool is_missing = mentions(
      printed, {"fftscope-cli: command not found", "command not found: fftscope-cli",
                "fftscope-cli: not found", "fftscope-cli: no such file", "unknown command: fftscope-cli"});
  if (is_missing || (status == not_found && machine.command.empty()))
    return fmt::format(
        "fftscope-cli is missing on {0}. Copy the fftscope archive there, unpack it, and put its bin folder "
        "on the PATH, or name it: --machine '{0}=ssh {1} FOLDER/bin/fftscope-cli serve'.",
        machine.name, machine.command.empty() ? machine.name : "HOST");
  if (status == not_found)
    return fmt::format("The command for {} names a program that was not found.", machine.name);
  if (machine.command.empty()) return fmt::format("ssh could not start fftscope-cli on {}.", machine.name);
  return fmt::format("The command for {} ended before it had started fftscope-cli serve.", machine.name);
}

std::string failure_of_own_process(const Machine& machine, int status) {
  if (WIFSIGNALED(status) && WTERMSIG(status) == SIGALRM)
    return fmt::format(
        "The driver of {} did not return from a call within {} s, so its process was ended. Run again, or "
        "allow more with --timeout.",
        machine.name, machine.program.back());
  if (WIFSIGNALED(status))
    return fmt::format(
        "The process of {} has crashed ({}), in its driver or in VkFFT. Try another size or device, or "
        "delete the cached kernels in ~/.cache/fftscope/opencl and ~/.cache/pocl.",
        machine.name, strsignal(WTERMSIG(status)));
  return fmt::format("The process of {} ended early, with status {}.", machine.name, WEXITSTATUS(status));
}

std::string failure_of_link(const Machine& machine, const std::string& printed) {
  if (mentions(printed, {"preempt"}))
    return fmt::format("The job on {} was pre-empted. Connect again.", machine.name);
  if (mentions(printed, {"time limit"}))
    return fmt::format("The job on {} reached its time limit. Connect again.", machine.name);
  return fmt::format("The link to {} was cut. Connect again.", machine.name);
}

}  // namespace fftscope::remote
