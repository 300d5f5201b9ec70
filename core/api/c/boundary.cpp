#include "core/api/c/boundary.hpp"

#include <array>

namespace fftscope::c_api {
namespace {

/// Of a fixed size, so that noting an error cannot fail.
thread_local std::array<char, 4096> last_error_text{};
thread_local fftscope_error last_error = FFTSCOPE_OK;

fftscope_error note_failure(fftscope_error error, std::string_view text) noexcept {
  last_error_text[text.copy(last_error_text.data(), last_error_text.size() - 1)] = '\0';
  return last_error = error;
}

}  // namespace

fftscope_error guarded(const std::function<void()>& work) noexcept {
  try {
    work();
    return FFTSCOPE_OK;
  } catch (const UnknownName& error) {
    return note_failure(FFTSCOPE_UNKNOWN_NAME, error.what());
  } catch (const InputError& error) {
    return note_failure(FFTSCOPE_BAD_INPUT, error.what());
  } catch (const OutOfMemory& error) {
    return note_failure(FFTSCOPE_OUT_OF_MEMORY, error.what());
  } catch (const std::bad_alloc&) {
    return note_failure(FFTSCOPE_OUT_OF_MEMORY, "The machine is out of memory.");
  } catch (const Cancelled& error) {
    return note_failure(FFTSCOPE_CANCELLED, error.what());
  } catch (const std::exception& error) {
    return note_failure(FFTSCOPE_OTHER_ERROR, error.what());
  }
}

}  // namespace fftscope::c_api

const char* fftscope_version() { return FFTSCOPE_VERSION; }

fftscope_error fftscope_last_error() { return fftscope::c_api::last_error; }

const char* fftscope_last_error_text() { return fftscope::c_api::last_error_text.data(); }
