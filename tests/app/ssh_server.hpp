#pragma once

#include <arpa/inet.h>
#include <unistd.h>

#include <csignal>

#include "core/system/process.hpp"
#include "tests/app/command_line.hpp"

namespace fftscope::test {

/// A real sshd on loopback, with keys and a configuration of its own. The `ssh` on the path of `over_ssh`
/// knows it as `gpu1`, as `stranger` without its host key, and as `keyless` without a key to log in.
class OverSsh : public CommandLine {
 protected:
  void SetUp() override {
    if (!std::filesystem::exists(sshd)) GTEST_SKIP() << "openssh-server is not installed.";
    std::error_code ignored;  // Only an sshd that runs as root needs this folder.
    std::filesystem::create_directories("/run/sshd", ignored);
    const int port = free_port();
    const std::string here = folder.path();
    folder.write("sshd_config", fmt::format("ListenAddress 127.0.0.1:{0}\n"
                                            "HostKey \"{1}host_key\"\n"
                                            "AuthorizedKeysFile \"{1}user_key.pub\"\n"
                                            "PidFile \"{1}sshd.pid\"\n"
                                            "SetEnv \"PATH={1}far:/usr/bin:/bin\" \"XDG_CACHE_HOME={1}\"\n"
                                            "StrictModes no\n"
                                            "PermitUserRC no\n",
                                            port, here));
    folder.write("ssh_config", fmt::format("Host gpu1 keyless\n  HostKeyAlias known\n"
                                           "Host gpu1 stranger\n  IdentityFile user_key\n"
                                           "Host keyless\n  PubkeyAuthentication no\n"
                                           "Host *\n  HostName 127.0.0.1\n  Port {}\n  IdentitiesOnly yes\n"
                                           "  UserKnownHostsFile known_hosts\n",
                                           port));
    const Result started = shell(fmt::format(
        "mkdir near far && ln -s \"$(command -v fftscope-cli)\" far/ && "
        "printf '#!/bin/sh\\nexec /usr/bin/ssh -F ssh_config \"$@\"\\n' >near/ssh && chmod +x near/ssh && "
        "for key in host_key user_key; do ssh-keygen -q -t ed25519 -N '' -f $key; done && "
        "echo known \"$(cat host_key.pub)\" >known_hosts && {} -f \"$PWD/sshd_config\" -E \"$PWD/sshd.log\" "
        "&& "
        "timeout 20 sh -c 'until [ -s sshd.pid ]; do sleep 0.05; done'",
        sshd));
    ASSERT_EQ(started.status, 0) << started.err << folder.read("sshd.log");
  }

  void TearDown() override {
    if (const auto process = to_integer(trimmed(folder.read("sshd.pid"))))
      kill(static_cast<pid_t>(*process), SIGTERM);
  }

  Result over_ssh(const std::string& arguments) {
    return shell("PATH=$PWD/near:$PATH fftscope-cli " + arguments);
  }

 private:
  static constexpr const char* sshd = "/usr/sbin/sshd";

  static int free_port() {
    const Descriptor probe(socket(AF_INET, SOCK_STREAM, 0));
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    EXPECT_EQ(bind(probe.number(), reinterpret_cast<sockaddr*>(&address), size), 0);
    getsockname(probe.number(), reinterpret_cast<sockaddr*>(&address), &size);
    return ntohs(address.sin_port);
  }
};

}  // namespace fftscope::test
