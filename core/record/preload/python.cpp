#include "core/record/preload/python.hpp"

#include <dlfcn.h>

#include <functional>
#include <map>
#include <memory>

#include "core/record/preload/execution.hpp"
#include "core/record/preload/loader.hpp"
#include "core/record/preload/per_thread.hpp"

namespace fftscope::record {
namespace {

/// The functions of CPython's C interface that are used here. All are in 3.9 and later.
struct Interpreter {
  using Object = void*;

  template <class Signature>
  Signature* find(const char* name) {
    void* found = system_dlsym()(RTLD_DEFAULT, name);
    if (found == nullptr) dlerror();
    is_complete = is_complete && found != nullptr;
    return reinterpret_cast<Signature*>(found);
  }

  bool is_complete = true;
#define FIND(NAME, ...) std::add_pointer_t<__VA_ARGS__> NAME = find<__VA_ARGS__>(#NAME)
  FIND(Py_IsInitialized, int());
  FIND(Py_DecRef, void(Object));
  FIND(Py_IncRef, void(Object));
  FIND(Py_BuildValue, Object(const char*, ...));
  FIND(PyGILState_GetThisThreadState, void*());
  FIND(PyGILState_Ensure, int());
  FIND(PyGILState_Release, void(int));
  FIND(PyErr_Fetch, void(Object*, Object*, Object*));
  FIND(PyErr_Restore, void(Object, Object, Object));
  FIND(PyEval_GetFrame, Object());
  FIND(PyFrame_GetBack, Object(Object));
  FIND(PyFrame_GetCode, Object(Object));
  FIND(PyFrame_GetLineNumber, int(Object));
  FIND(PyObject_GetAttrString, Object(Object, const char*));
  FIND(PyUnicode_AsUTF8, const char*(Object));
  FIND(PyUnicode_DecodeFSDefault, Object(const char*));
  FIND(PyRun_StringFlags, Object(const char*, int, Object, Object, void*));
#undef FIND
};

/// Set once Python has imported a compiled module, before which it cannot have made a call.
std::atomic<const Interpreter*> interpreter = nullptr;

/// Holds the global interpreter lock, and keeps the program's pending exception from ours.
class InPython {
 public:
  explicit InPython(const Interpreter& python) : python_(python), state_(python.PyGILState_Ensure()) {
    python_.PyErr_Fetch(&type_, &value_, &traceback_);
  }
  InPython(const InPython&) = delete;
  InPython& operator=(const InPython&) = delete;
  ~InPython() {
    python_.PyErr_Restore(type_, value_, traceback_);
    python_.PyGILState_Release(state_);
  }

  using Reference = std::unique_ptr<void, void (*)(void*)>;
  [[nodiscard]] Reference owned(Interpreter::Object object) const { return {object, python_.Py_DecRef}; }

  [[nodiscard]] std::string attribute(const Reference& object, const char* name) const {
    const Reference value = owned(python_.PyObject_GetAttrString(object.get(), name));
    const char* text = value ? python_.PyUnicode_AsUTF8(value.get()) : nullptr;
    return text != nullptr ? text : "?";
  }

 private:
  const Interpreter& python_;
  int state_;
  Interpreter::Object type_ = nullptr;
  Interpreter::Object value_ = nullptr;
  Interpreter::Object traceback_ = nullptr;
};

bool run_script(const Interpreter& python, const char* path) {
  constexpr int file_input = 257;
  const InPython held(python);
  const auto names = held.owned(python.Py_BuildValue(
      "{sNss}", "__file__", python.PyUnicode_DecodeFSDefault(path), "__name__", "<fftscope>"));
  const char* code = "with open(__file__, 'rb') as _file: exec(compile(_file.read(), __file__, 'exec'))";
  return names && held.owned(python.PyRun_StringFlags(code, file_input, names.get(), names.get(), nullptr));
}

/// How many calls of each description this thread has made.
using DescriptionCounts = std::map<std::size_t, std::int64_t>;

bool report(Board& shared, std::string_view description, std::string_view input, std::span<char> output) {
  if (shared.sample > 1 &&
      !is_due(per_thread<DescriptionCounts>()[std::hash<std::string_view>()(description)]++)) {
    count_unjudged(Unjudged::sampled_out);
    return false;
  }
  const std::string stack = python_stack();
  Exchange exchange(Message::described_call);
  exchange.send_value(std::int64_t{++shared.calls});
  for (const std::string_view text : {description, {stack}, input, {output.data(), output.size()}})
    exchange.send_text(text);
  // Every type of element has a whole number of halves.
  Strided halves{Number::f16};
  halves.add({std::ssize(output) / 2, 2});
  return shared.has_replies &&
         exchange.receive_output({&halves, reinterpret_cast<std::byte*>(output.data())});
}

}  // namespace

std::string python_stack() {
  constexpr int most_python_frames = 32;
  const Interpreter* python = interpreter;
  if (python == nullptr || python->Py_IsInitialized() == 0 ||
      python->PyGILState_GetThisThreadState() == nullptr)
    return {};
  const InPython held(*python);
  auto frame = held.owned(python->PyEval_GetFrame());
  python->Py_IncRef(frame.get());
  std::string text;
  for (int depth = 0; frame && depth < most_python_frames; ++depth) {
    const auto code = held.owned(python->PyFrame_GetCode(frame.get()));
    text += held.attribute(code, "co_filename") + '\t' +
            std::to_string(python->PyFrame_GetLineNumber(frame.get())) + '\t' +
            held.attribute(code, "co_name") + '\n';
    frame = held.owned(python->PyFrame_GetBack(frame.get()));
  }
  return text;
}

void hook_python_before(const char* symbol) {
  const std::string_view name = symbol;
  if (!name.starts_with("PyInit_")) return;
  static const Interpreter python;
  if (python.is_complete) interpreter = &python;
  static std::atomic<bool> is_hooked = false;
  if ((name != "PyInit__multiarray_umath" && name != "PyInit__C") || is_hooked.exchange(true)) return;
  const Board* shared = board();
  if (shared != nullptr && !(python.is_complete && run_script(python, shared->python_hooks.data())))
    count_unseen_process();
}

}  // namespace fftscope::record

/// For the hooks: how many calls of FFTW and cuFFT this thread has made.
FFTSCOPE_EXPORTED std::int64_t fftscope_recorder_native_calls() {
  return fftscope::record::executions_in_thread;
}

/// For the hooks: tells of a call that has been made. Returns 1 if its output has been replaced.
FFTSCOPE_EXPORTED int fftscope_recorder_report(const char* description, const char* input,
                                               std::int64_t input_bytes, char* output,
                                               std::int64_t output_bytes) try {
  using namespace fftscope::record;
  Board* shared = board();
  return shared != nullptr && report(*shared, description, {input, static_cast<std::size_t>(input_bytes)},
                                     {output, static_cast<std::size_t>(output_bytes)})
             ? 1
             : 0;
} catch (const std::bad_alloc&) {
  fftscope::record::count_unjudged(fftscope::record::Unjudged::no_memory);
  return 0;
}
