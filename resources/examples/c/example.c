// Judges FFTW's transform of a signal against its input, and then finds a planted bug.
//
//   cc example.c $(pkg-config --cflags --libs fftscope fftw3f) -o example
#include <fftscope.h>
#include <fftw3.h>
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 48, COLUMNS = 64, BINS = COLUMNS / 2 + 1 };

static float image[ROWS][COLUMNS];
static fftwf_complex spectrum[ROWS][BINS];

static fftscope_status judge(void) {
  const fftscope_buffer input = {image, "float32", 2, (const int64_t[]){ROWS, COLUMNS}, NULL};
  const fftscope_buffer result = {spectrum, "complex64", 2, (const int64_t[]){ROWS, BINS}, NULL};
  fftscope_request* request = fftscope_request_new();
  fftscope_add_buffer(request, FFTSCOPE_INPUT, "image", &input);
  fftscope_add_buffer(request, FFTSCOPE_RESULT, "spectrum", &result);
  fftscope_set_option(request, "norm", "none");

  // If anything above has failed, so does this, and the text says why.
  fftscope_answer* answer = fftscope_compare(request);
  const fftscope_status status = fftscope_answer_status(answer);
  puts(fftscope_answer_text(answer));
  fftscope_answer_free(answer);
  fftscope_request_free(request);
  return status;
}

int main(void) {
  fftwf_plan plan = fftwf_plan_dft_r2c_2d(ROWS, COLUMNS, image[0], spectrum[0], FFTW_ESTIMATE);
  for (int i = 0; i < ROWS * COLUMNS; ++i)
    image[i / COLUMNS][i % COLUMNS] = (float)rand() / (float)RAND_MAX - 0.5F;
  fftwf_execute(plan);
  fftwf_destroy_plan(plan);
  if (judge() != FFTSCOPE_PASSED) return EXIT_FAILURE;

  spectrum[7][9][0] = 0;
  return judge() == FFTSCOPE_MISMATCH ? EXIT_SUCCESS : EXIT_FAILURE;
}
