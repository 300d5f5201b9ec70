#include "core/fftscope.hpp"

#include "core/analysis/run_study.hpp"
#include "core/analysis/wording.hpp"

namespace fftscope {

Answer compare(const Array& a, const Array& b, const Experiment& experiment, const Operands& operands) {
  Lab lab;
  Study study = run_study(
      lab, {experiment, operands, {file_run("the first buffer", a), file_run("the second buffer", b)}});
  diagnose_study(lab, study);
  return {study.verdict, study.causes, study_text(study)};
}

}  // namespace fftscope
