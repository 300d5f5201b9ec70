#include "core/report/outcome.hpp"

namespace fftscope {

Outcome outcome_of(const MeasuredSpread& spread, const std::string& result) {
  const std::string message = spread_text(spread);
  Outcome outcome{message + "\n",
                  {{"message", message},
                   {"runs", spread.runs},
                   {"reproducible", spread.is_reproducible},
                   {"usable", is_usable(spread)}},
                  status_of(is_usable(spread) ? Verdict::rounding : Verdict::inconclusive)};
  for (const auto& [name, step] : spread.steps)
    outcome.json["results"].push_back(
        {{"name", name.empty() ? result : name}, {"relative_l2", step.relative_l2}});
  return outcome;
}

}  // namespace fftscope
