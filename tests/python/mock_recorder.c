// Stands in for the library that fftscope-cli record preloads, in test_preloaded.py. It prints each report,
// and in place of judging an output it zeroes it, if mock_replaces is set.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

int64_t mock_native_calls = 0;
int mock_replaces = 0;

int64_t fftscope_recorder_native_calls(void) { return mock_native_calls; }

static void print_bytes(const unsigned char* bytes, int64_t count) {
  printf(", \"");
  for (int64_t i = 0; i < count; ++i) printf("%02x", bytes[i]);
  printf("\"");
}

int fftscope_recorder_report(const char* description, const void* input, int64_t input_bytes, void* output,
                             int64_t output_bytes) {
  printf("[%s", description);
  print_bytes(input, input_bytes);
  print_bytes(output, output_bytes);
  printf("]\n");
  fflush(stdout);
  if (!mock_replaces || output == NULL) return 0;
  memset(output, 0, output_bytes);
  return 1;
}
