// A user's C program that dumps a ramp.
#include <fftscope_dump.h>

int main(int argc, char** argv) {
  const int rows = 2;
  const float ramp[2][3][2] = {{{0, 1}, {2, 3}, {4, 5}}, {{6, 7}, {8, 9}, {10, 11}}};
  return argc == 2 && FFTSCOPE_DUMP(argv[1], ramp, FFTSCOPE_COMPLEX64, rows, 3) ? 0 : 1;
}
