// fftscope-engine SECONDS, which the core library starts to run an OpenCL engine. SECONDS is the longest that
// one call to the driver may take.

#include <unistd.h>

#include <iostream>

#include "core/engine/opencl_core.hpp"
#include "core/engine/remote/server.hpp"

int main(int argc, char** argv) {
  using namespace fftscope;
  int status = 0;
  try {
    run_opencl_in_this_process(std::chrono::seconds(to_integer(argc > 1 ? argv[1] : "").value_or(0)));
    serve_engines_on_standard_streams();
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    status = 2;
  }
  // A driver may still be at work on another thread.
  _exit(status);
}
