#include "core/compare/side_feeds.hpp"

#include "core/engine/engine_name.hpp"
#include "core/engine/remote/remote_engines.hpp"

namespace fftscope {

Place place_of(const Side& side) {
  const auto* engine = std::get_if<std::string>(&side);
  if (engine == nullptr) return Place::finished;
  const EngineName name = EngineName::parse(*engine);
  if (!name.machine.empty()) return Place::other_machine;
  return name.kind == EngineName::Kind::cuda ? Place::gpu : Place::host;
}

std::unique_ptr<StageFeed> started_feed(EnginePool& pool, const EngineJob& job, int occurrence) {
  if (place_of(job.engine) == Place::other_machine) return remote_feed(*pool.machines(), job, occurrence);
  return local_feed(pool.worker(job.engine, occurrence), job);
}

}  // namespace fftscope
