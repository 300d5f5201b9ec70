#pragma once

#include "core/record/preload/execution.hpp"
#include "core/record/preload/gpu_access.hpp"

/// Recording a GPU's calls without waiting for them, so that a race stays a race. Each call's arrays are
/// copied on its own stream into memory that fftscope-cli shares, and collects them from.
namespace fftscope::record {

/// The scratch memory of an execution, and the stream that it is used on.
struct WorkArea {
  [[nodiscard]] bool is_contested_by(const WorkArea& other) const {
    return stream != other.stream && start < other.start + other.bytes && other.start < start + bytes;
  }

  std::uintptr_t start = 0;
  std::size_t bytes = 0;
  std::uintptr_t stream = 0;
};

/// Makes room for calls with so many bytes of arrays, so that the first of them need not.
void prepare_queue(std::int64_t bytes);

/// Runs the execution between the copies. It waits only while the queue is full.
void record_queued(Execution& execution, const GpuAccess& gpu, const std::array<Buffer, 2>& buffers,
                   const WorkArea& work_area);

}  // namespace fftscope::record
