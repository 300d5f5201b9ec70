#include <fmt/format.h>

#include "core/analysis/judge.hpp"
#include "core/analysis/lapse_causes.hpp"
#include "core/analysis/run_study.hpp"
#include "core/array/error.hpp"
#include "core/array/spectrum.hpp"

namespace fftscope {
namespace {

struct Alternative {
  Experiment experiment;
  std::string options;
};

/// Other ways in which files may have been made from the same input, each with one thing changed.
std::vector<Alternative> alternatives_to(const Problem& problem) {
  Experiment open = problem.experiment;
  open.transform.reset();
  open.padded.clear();
  std::vector<Alternative> found;
  const auto vary = [&](const std::string& options) -> Experiment& {
    return found.emplace_back(Alternative{open, options}).experiment;
  };
  const int rank = problem.operands.input.rank();
  std::vector<Axes> choices;
  for (int count = 1; count <= std::min(rank, 3); ++count) choices.push_back(last_axes(rank, count));
  for (int count = 1; count < std::min(rank, 4); ++count) choices.push_back(all_axes(count));
  for (const Axes& axes : choices) {
    if (axes != open.axes) vary(fmt::format("--axes {}", fmt::join(axes, ","))).axes = axes;
  }
  for (const Mode mode : {Mode::circular, Mode::same, Mode::full, Mode::valid}) {
    if (open.operation == Operation::convolve && mode != open.mode)
      vary("--mode " + name_of(mode)).mode = mode;
  }
  for (const Operation operation : {Operation::fft, Operation::ifft, Operation::roundtrip}) {
    if (open.operation != Operation::convolve && operation != open.operation)
      vary("--op " + name_of(operation)).operation = operation;
  }
  if (open.operation != Operation::convolve)
    vary(open.centered ? "no --centered" : "--centered").centered = !open.centered;
  return found;
}

std::optional<std::string> options_that_fit(Lab& lab, const Study& study, const std::stop_token& stop) {
  for (const auto& [experiment, options] : alternatives_to(*study.problem)) {
    try {
      const Request request{experiment, study.problem->operands, {study.runs.begin(), study.runs.end()}};
      if (passes(run_study(lab, request, stop).verdict)) return options;
    } catch (const InputError&) {
      continue;  // Not every change suits this input.
    }
  }
  return std::nullopt;
}

void take(Study& study, Diagnosis diagnosis) {
  study.causes.insert(study.causes.end(), diagnosis.causes.begin(), diagnosis.causes.end());
  if (!study.undone) study.undone = std::move(diagnosis.undone);
}

void diagnose_by_reference(Study& study, const StageResult& result, const std::stop_token& stop) {
  const std::vector<std::size_t> wrong = study.at_fault();
  const bool agree = wrong.size() == 2 && study.runs.size() == 2 && result.pair.assessment &&
                     passes(result.pair.assessment->verdict);
  for (const std::size_t run : wrong) {
    const SideResult& side = result.sides[run];
    const StageValues& values = study.runs[run].stages.at(result.stage);
    if (!side.lapses.empty()) {
      take(study, {lapse_causes(study.names[run], side.lapses, values, result.reference_limits)});
      continue;
    }
    if (side.group != run || (agree && run != wrong.front())) continue;
    const Aligned pair = aligned_to_reference(result.reference, values.values);
    take(study,
         diagnose({pair.a, pair.b, "the reference", agree ? "Each" : study.names[run], pair.axes,
                   study.format, limits_in(pair, result.reference_limits),
                   study.problem->experiment.iterations == 1 && pair.a.shape() == result.reference.shape()
                       ? study.problem
                       : nullptr,
                   result.stage},
                  stop));
  }
}

Diagnosis diagnosis_of_pair(const Study& study, const StageResult& result, const std::stop_token& stop) {
  auto [a, b] = std::pair(result.pair.a, result.pair.b);
  if (result.sides[a].verdict > result.sides[b].verdict) std::swap(a, b);
  const Array& left = study.runs[a].stages.at(result.stage).values;
  const Array& right = study.runs[b].stages.at(result.stage).values;
  const Aligned pair = aligned_pair(result, left, right);
  Mismatch mismatch{pair.a,
                    pair.b,
                    study.names[a],
                    study.names[b],
                    pair.a.rank() >= pair.b.rank() ? pair.axes : Axes(),
                    study.format};
  Diagnosis diagnosis = diagnose(mismatch, stop);
  if (!diagnosis.is_unknown() || !pair.matched() || left.size() == right.size()) return diagnosis;
  // A fault such as an fftshift moves bins across the cut that made a half of a full spectrum.
  const auto whole = [&](const Array& original, const Array& half) {
    return original.size() > half.size()
               ? original.reshaped(full_spectrum(half, pair.axes, half.meaning().full_length).shape())
               : full_spectrum(half, pair.axes, half.meaning().full_length);
  };
  mismatch.expected = whole(left, pair.a);
  mismatch.actual = whole(right, pair.b);
  Diagnosis uncut = diagnose(mismatch, stop);
  return uncut.is_unknown() || uncut.causes.front().region ? diagnosis : uncut;
}

void reconsider_shared_failure(Lab& lab, Study& study, StageResult& result, const std::stop_token& stop) {
  const bool only_files =
      std::ranges::count(study.runs, Run::Origin::file, &Run::origin) == std::ssize(study.runs);
  if (!only_files || study.at_fault().size() != study.runs.size()) return;
  const bool agree = result.pair.assessment && passes(result.pair.assessment->verdict);
  if (const auto options = options_that_fit(lab, study, stop)) {
    study.notes.insert(study.notes.begin(),
                       fmt::format("With {} both would pass: is that how they were made?", *options));
  } else if (agree && study.causes.size() == 1 && study.causes.front().name == "scale") {
    study.notes.insert(study.notes.begin(),
                       "Both would pass under another scaling than numpy's: if that is intended, compare "
                       "them without --input.");
  } else if (agree && study.problem->operands.input.meaning().printed &&
             study.causes.front().name == "unknown") {
    result.doubt = Doubt::printed_input;
    study.verdict = result.verdict = Verdict::inconclusive;
    study.causes.clear();
  }
}

}  // namespace

void diagnose_study(Lab& lab, Study& study, const std::stop_token& stop) {
  if (study.progress != Study::Progress::judged) return;
  if (study.deciding() != nullptr) {
    StageResult& result = study.stages[study.deciding() - study.stages.data()];
    if (study.has_reference() && study.verdict == Verdict::mismatch) {
      diagnose_by_reference(study, result, stop);
      reconsider_shared_failure(lab, study, result, stop);
    } else if (!study.has_reference() &&
               (study.verdict == Verdict::mismatch ||
                (result.pair.assessment && result.pair.assessment->verdict == Verdict::mismatch))) {
      Diagnosis diagnosis = diagnosis_of_pair(study, result, stop);
      if (study.verdict == Verdict::mismatch ||
          (!diagnosis.is_unknown() && result.doubt != Doubt::whole_numbers)) {
        study.verdict = result.verdict = Verdict::mismatch;
        for (const std::size_t run : {result.pair.a, result.pair.b}) {
          if (result.sides[run].verdict == Verdict::inconclusive)
            result.sides[run].verdict = Verdict::mismatch;
        }
        take(study, std::move(diagnosis));
      }
    }
  }
  study.progress = Study::Progress::diagnosed;
}

}  // namespace fftscope
