#pragma once

#include "core/engine/remote/machines.hpp"
#include "core/run/bench.hpp"
#include "core/run/devices.hpp"
#include "core/run/stage_feed.hpp"

/// What can be asked of `fftscope-cli serve`. Engines are named as `MACHINE/ENGINE`, or are OpenCL's on this
/// machine. The functions that wait throw EngineError and Cancelled.
namespace fftscope {

/// `occurrence` is as in EnginePool::worker.
std::unique_ptr<StageFeed> remote_feed(Machines& machines, const EngineJob& job, int occurrence);
/// Lets another machine send only a checksum for a stage that has the same bits.
void offer_to_machines(const Machines& machines, const Array& stage);

std::string remote_label(Machines& machines, const std::string& engine, const std::stop_token& stop);
BenchResult remote_bench(Machines& machines, const std::string& engine, const Chain& chain, int runs,
                         const std::stop_token& stop);
Devices remote_devices(const Machines& machines, const std::string& machine,
                       const std::stop_token& stop = {});
/// Those of this machine, from a process that is started for the question.
std::vector<OpenClDevice> remote_opencl_devices();

}  // namespace fftscope
