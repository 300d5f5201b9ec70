#include "core/engine/opencl/kernel_cache.hpp"

#include <filesystem>
#include <fstream>
#include <sstream>

#include "core/array/error.hpp"
#include "core/formats/file_axes.hpp"
#include "core/system/output_file.hpp"

namespace fftscope::opencl {
namespace {

/// Empty for a user who has no home.
std::string cache_folder() {
  const char* caches = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  if (caches != nullptr && *caches == '/') return caches + std::string("/fftscope/opencl");
  return home != nullptr && *home == '/' ? home + std::string("/.cache/fftscope/opencl") : "";
}

}  // namespace

CachedProgram::CachedProgram(const std::string& identity)
    : path_(cache_folder().empty() ? "" : cache_folder() + "/" + digest_of(identity)) {}

bool CachedProgram::exists() const {
  std::error_code ignored;
  return std::filesystem::exists(path_, ignored);
}

std::string CachedProgram::read() const {
  std::ifstream file(path_, std::ios::binary);
  std::string digest;
  std::getline(file, digest);
  std::ostringstream program;
  program << file.rdbuf();
  return digest == digest_of(program.view()) ? program.str() : "";
}

void CachedProgram::write(std::string_view program) const {
  if (path_.empty()) return;
  try {
    std::error_code ignored;
    std::filesystem::create_directories(cache_folder(), ignored);
    write_file(path_, digest_of(program) + "\n" + std::string(program));
  } catch (const InputError&) {
    // A full or read-only home only costs time.
  }
}

}  // namespace fftscope::opencl
