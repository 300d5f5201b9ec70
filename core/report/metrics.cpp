#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/report/outcome.hpp"
#include "core/view/measure/similarity.hpp"

namespace fftscope {
namespace {

Array output_of(const Run& run) {
  if (!run.stages.contains(Stage::output)) throw InputError(run.title() + " has no output to measure.");
  return run.stages.at(Stage::output).values;
}

OrderedJson fit_json(const Fit& fit) {
  OrderedJson json = OrderedJson::object();
  if (fit.scale) json["scale"] = *fit.scale;
  if (fit.phase) json["phase"] = *fit.phase;
  if (!fit.shift.empty()) json["shift"] = fit.shift;
  return json;
}

}  // namespace

void add_metrics(const Comparison& comparison, const FitChoice& choice, Outcome& outcome) {
  try {
    if (comparison.runs.size() < 2) throw InputError("--metrics needs two results.");
    const Array truth = output_of(comparison.runs.front());
    OrderedJson each = OrderedJson::array();
    std::string text = fmt::format("\nMeasured against {}:\n", comparison.names.front());
    for (std::size_t run = 1; run < comparison.runs.size(); ++run) {
      const Fit fit = fit_to(truth, output_of(comparison.runs[run]), choice);
      const auto [nrmse, ssim, psnr] = similarity_of(truth, fit.aligned);
      text += fmt::format("  {}: NRMSE {}, SSIM {}, PSNR {} dB{}\n", comparison.names[run],
                          format_number(nrmse, 4), format_number(ssim, 4), format_number(psnr, 4),
                          fit.description().empty() ? "" : ", after undoing " + fit.description());
      each.push_back({{"name", comparison.names[run]},
                      {"nrmse", nrmse},
                      {"ssim", ssim},
                      {"psnr", psnr},
                      {"fit", fit_json(fit)}});
    }
    outcome.text += text;
    outcome.json["metrics"] = each.front();
    outcome.json["metrics"]["each"] = each;
  } catch (const Error& error) {
    outcome.error = sentences({outcome.error, error.what()});
  }
}

}  // namespace fftscope
