// The C interface of fftscope: the verdict of `fftscope-cli compare` on buffers in memory. C99 or later.
//
//   fftscope_request* request = fftscope_request_new();
//   fftscope_add_buffer(request, FFTSCOPE_RESULT, "cpu", &cpu);
//   fftscope_add_buffer(request, FFTSCOPE_RESULT, "gpu", &gpu);
//   fftscope_answer* answer = fftscope_compare(request);
//   if (fftscope_answer_status(answer) != FFTSCOPE_PASSED) puts(fftscope_answer_text(answer));
//   fftscope_answer_free(answer);
//   fftscope_request_free(request);
//
// A function that fails returns NULL or a value other than FFTSCOPE_OK, and fftscope_last_error says why. A
// request remembers its first failure, and a NULL handle may be passed anywhere, so one check at the end is
// enough. Different handles may be used on different threads at once. Text is UTF-8.
#ifndef FFTSCOPE_H
#define FFTSCOPE_H

// NOLINTBEGIN(modernize-*): this is C.
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct fftscope_request fftscope_request;
typedef struct fftscope_answer fftscope_answer;
typedef struct fftscope_array fftscope_array;

/// Values in host memory, which fftscope never writes to.
typedef struct fftscope_buffer {
  /// The element whose indices are all zero.
  const void* data;
  /// "float16", "bfloat16", "float32", "float64", "complex32", "complex64", "complex128", or "int8" to
  /// "uint64".
  const char* type;
  /// 0 to 16.
  int32_t rank;
  const int64_t* shape;
  /// In bytes, and of either sign. NULL for row-major order without gaps.
  const int64_t* strides;
} fftscope_buffer;

typedef enum fftscope_role {
  /// One of the results that are compared, of which there may be any number.
  FFTSCOPE_RESULT,
  /// What the results were made from.
  FFTSCOPE_INPUT,
  FFTSCOPE_KERNEL,
  /// The result of the same computation in a higher precision.
  FFTSCOPE_REFERENCE
} fftscope_role;

/// The exit status of `fftscope-cli`.
typedef enum fftscope_status {
  /// Identical, or different by rounding only.
  FFTSCOPE_PASSED,
  FFTSCOPE_MISMATCH,
  FFTSCOPE_FAILED,
  FFTSCOPE_INCONCLUSIVE
} fftscope_status;

typedef enum fftscope_error {
  FFTSCOPE_OK,
  /// An option or an element type that does not exist.
  FFTSCOPE_UNKNOWN_NAME,
  /// A value, a file or a combination of them that cannot be used.
  FFTSCOPE_BAD_INPUT,
  FFTSCOPE_OUT_OF_MEMORY,
  FFTSCOPE_CANCELLED,
  FFTSCOPE_OTHER_ERROR
} fftscope_error;

const char* fftscope_version(void);
/// Of the last call on this thread that failed. The text lasts until the next one does.
fftscope_error fftscope_last_error(void);
const char* fftscope_last_error_text(void);

fftscope_request* fftscope_request_new(void);
void fftscope_request_free(fftscope_request* request);

/// `name` is what messages call the values. Row-major float32 and float64, real or complex, are not copied,
/// so they must stay as they are until the request and its answers have been freed.
fftscope_error fftscope_add_buffer(fftscope_request* request, fftscope_role role, const char* name,
                                   const fftscope_buffer* buffer);
/// A source as on the command line: a file, a capture, a recording, a folder of dumps or a named kernel.
fftscope_error fftscope_add_source(fftscope_request* request, fftscope_role role, const char* source);
/// An option of `fftscope-cli compare` without its first two dashes, such as "norm" with "ortho". A flag
/// takes "yes" or "no".
fftscope_error fftscope_set_option(fftscope_request* request, const char* name, const char* value);

fftscope_answer* fftscope_compare(const fftscope_request* request);
/// From another thread, makes fftscope_compare of this request fail soon with FFTSCOPE_CANCELLED.
void fftscope_cancel(fftscope_request* request);

void fftscope_answer_free(fftscope_answer* answer);
/// For NULL, these three give FFTSCOPE_FAILED and the last error. The texts last as long as the answer.
fftscope_status fftscope_answer_status(const fftscope_answer* answer);
const char* fftscope_answer_text(const fftscope_answer* answer);
/// With the keys of `fftscope-cli compare --json`.
const char* fftscope_answer_json(const fftscope_answer* answer);
/// The verdict and its pictures, as an HTML element that needs no other file.
const char* fftscope_answer_html(fftscope_answer* answer);
/// Saves a report if the path ends in .html, and otherwise a capture, which the window opens.
fftscope_error fftscope_answer_save(const fftscope_answer* answer, const char* path);

/// Reads any source that fftscope can, as float32 or float64, real or complex, in row-major order.
fftscope_array* fftscope_load(const char* source);
/// It lasts as long as the array.
const fftscope_buffer* fftscope_array_buffer(const fftscope_array* array);
void fftscope_array_free(fftscope_array* array);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*)

#endif
