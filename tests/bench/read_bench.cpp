// Prints the median time, in milliseconds, that it takes to read a source as the command line does.
#include <chrono>
#include <iostream>

#include "core/formats/isolation/isolated_reading.hpp"
#include "core/formats/load.hpp"

int main(int argc, char** argv) {
  fftscope::read_in_this_process();
  std::array<double, 5> times{};
  try {
    for (double& time : times) {
      const auto start = std::chrono::steady_clock::now();
      const fftscope::Array values = fftscope::load_array(argc > 1 ? argv[1] : "");
      time = std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count();
    }
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
  }
  std::ranges::sort(times);
  std::cout << times[times.size() / 2] << '\n';
}
