#pragma once

#include "core/engine/remote/array_store.hpp"
#include "core/run/steps/chain.hpp"

namespace fftscope {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Timings, plan, upload, execute, download)

}  // namespace fftscope

/// The core's values as the bodies of messages. An array is described there, and its bytes travel apart. The
/// readers throw Error or Json::exception.
namespace fftscope::remote {

/// The writers add the bytes of each array that they describe to `bytes`.
Json chain_to_json(const Chain& chain, ArrayStore& store, ArrayBytes& bytes);
Chain chain_from_json(const Json& json, const ArrayBytes& bytes);
Json wanted_to_json(const WantedStages& wanted);
WantedStages wanted_from_json(const Json& json, const Chain& chain);
Json stage_to_json(Stage stage, const StageValues& values, ArrayBytes& bytes);
/// The bytes that stage_from_json needs.
std::vector<ArrayKey> keys_of_stage(const Json& json);
std::pair<Stage, StageValues> stage_from_json(const Json& json, const ArrayBytes& bytes);

/// Everything of a run that its engine decides, but for the stages.
Json summary_to_json(const Run& run);
void read_summary(const Json& json, Run& run);

/// Throws ProtocolError unless it is a whole number in that range.
Index bounded(const Json& json, Index least, Index most);

}  // namespace fftscope::remote
