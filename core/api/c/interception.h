// What the Python package needs beyond fftscope.h, to record and to disturb the transforms that it
// intercepts. The two are shipped together, so this header is private. A call is a request with an input, one
// result, and the options op, axes and transform.
#ifndef FFTSCOPE_INTERCEPTION_H
#define FFTSCOPE_INTERCEPTION_H

#include "core/api/c/fftscope.h"

// NOLINTBEGIN(modernize-*): this is C.
#ifdef __cplusplus
extern "C" {
#endif

typedef struct fftscope_recorder fftscope_recorder;
typedef struct fftscope_spread fftscope_spread;

fftscope_recorder* fftscope_recorder_new(const char* program, double budget_mib, int64_t keep_from);
void fftscope_recorder_free(fftscope_recorder* recorder);
/// Judges a call, and copies what it keeps of it.
fftscope_error fftscope_record_call(fftscope_recorder* recorder, const fftscope_request* call,
                                    const char* library, const char* function, const char* caller);
/// Counts a call that cannot be judged. The reason ends the sentence "Calls were not judged because".
fftscope_error fftscope_skip_call(fftscope_recorder* recorder, const char* reason);
/// Of the calls so far. Saving it saves the recording.
fftscope_answer* fftscope_recorder_answer(fftscope_recorder* recorder);

fftscope_spread* fftscope_spread_new(const char* program, int32_t runs);
void fftscope_spread_free(fftscope_spread* spread);
/// Whether the program must be run once more.
int32_t fftscope_spread_wants_run(const fftscope_spread* spread);
/// What this run should go on with in place of a call's result. It has no elements if that stays as it is.
fftscope_array* fftscope_disturb_call(fftscope_spread* spread, const fftscope_request* call);
fftscope_error fftscope_spread_end_run(fftscope_spread* spread, const fftscope_buffer* result);
fftscope_answer* fftscope_spread_answer(const fftscope_spread* spread);
/// Does what the option "spread" does with a file.
fftscope_error fftscope_use_spread(fftscope_request* request, const fftscope_spread* spread);

typedef struct fftscope_lockstep_run fftscope_lockstep_run;
enum { FFTSCOPE_ABANDON_RUN = -1 };
/// Starts or resumes a run of side 0 or 1, and returns once that has told of its next call or has ended. A
/// call that waits goes on with `replacement`, unless that is null. Anything but 0 cancels the lockstep. A
/// run that is not needed any more comes once more, with FFTSCOPE_ABANDON_RUN as its side.
typedef int32_t (*fftscope_advance)(fftscope_lockstep_run* run, int32_t side,
                                    const fftscope_buffer* replacement);
fftscope_answer* fftscope_lockstep(fftscope_advance advance, int64_t most_calls);
fftscope_error fftscope_lockstep_call(fftscope_lockstep_run* run, const fftscope_request* call,
                                      const char* library, const char* function, const char* caller);
fftscope_error fftscope_lockstep_skip(fftscope_lockstep_run* run, const char* reason);
fftscope_error fftscope_lockstep_return(fftscope_lockstep_run* run, const fftscope_buffer* result);

#ifdef __cplusplus
}
#endif
// NOLINTEND(modernize-*)

#endif
