#pragma once

#include "core/compare/array_request.hpp"
#include "core/run/stage_feed.hpp"

namespace fftscope {

/// Where a side is computed, in the order in which the sides are awaited. Host engines take turns while GPUs
/// run ahead, and another machine need not send what is here by then.
enum class Place { finished, host, gpu, other_machine };

Place place_of(const Side& side);
/// Starts a job here or on another machine. `occurrence` is as in EnginePool::worker.
std::unique_ptr<StageFeed> started_feed(EnginePool& pool, const EngineJob& job, int occurrence);

}  // namespace fftscope
