#pragma once

#include <array>
#include <cerrno>
#include <functional>
#include <optional>

#include "core/record/preload/libraries.hpp"

/// How a call of the program reaches the recorder, and from there the function that it was meant for.
namespace fftscope::record {

/// Every argument and result of the functions that are intercepted is an integer or a pointer, and has a
/// register or a stack slot to itself. So one signature passes on any call, whatever its real one is.
using Word = std::intptr_t;
using Words = std::array<Word, 14>;

class InterceptedCall;
/// Records a call, and passes it on.
using Handler = std::function<void(InterceptedCall&)>;

/// One library's function of one name.
struct Function {
  /// Lives as long as the process.
  static const Function& at(void* address, const char* name);

  std::string name;
  void* address = nullptr;
  FftLibrary library;
  Handler handler;
};

class InterceptedCall {
 public:
  InterceptedCall(const Function& called, const Words& words) : function(called), words_(words) {}

  /// Its arguments in turn.
  template <class Type>
  Type next() {
    if constexpr (std::is_pointer_v<Type>) {
      return reinterpret_cast<Type>(words_.at(taken_++));  // NOLINT(performance-no-int-to-ptr)
    } else {
      return static_cast<Type>(words_.at(taken_++));
    }
  }

  /// Calls the function unless that has been done, and gives its result.
  Word pass_on();
  /// Ends the call as if the recorder had not been there.
  Word finish();

  const Function& function;

 private:
  const Words& words_;
  std::size_t taken_ = 0;
  std::optional<Word> result_;
  int errno_ = errno;
};

/// For a call that the loader has bound to the recorder's function of this name, which must be a literal.
Word intercept(const char* name, const void* return_address, const Words& words);

/// An address that stands for just this function, for a program that looks it up by name.
void* stand_in_for(const Function& function);

/// Whether the recorder exports a function of FFTW or cuFFT with this name.
bool is_intercepted(const char* name);

/// Whether this thread is inside a call that is being recorded.
bool is_inside_library();

}  // namespace fftscope::record

#define FFTSCOPE_PARAMETERS                                                                               \
  Word a, Word b, Word c, Word d, Word e, Word f, Word g, Word h, Word i, Word j, Word k, Word l, Word m, \
      Word n
#define FFTSCOPE_WORDS \
  { a, b, c, d, e, f, g, h, i, j, k, l, m, n }
