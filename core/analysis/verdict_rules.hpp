#pragma once

#include "core/analysis/study.hpp"

/// The one place where evidence becomes a verdict. Everything else records what it measured, doubts or
/// proved in a SideResult, and then calls these.
namespace fftscope {

/// Whether proving a cause overcomes the doubt. Others mean that the data cannot show a fault at all.
bool yields_to_a_cause(Doubt doubt);

/// Sets the verdict of each side, and the stage's verdict and doubt.
void settle_verdict(StageResult& result);
/// The same for every stage, and then for the study.
void settle_verdict(Study& study);

}  // namespace fftscope
