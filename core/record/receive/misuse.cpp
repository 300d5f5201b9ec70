#include "core/record/receive/misuse.hpp"

#include <fmt/format.h>

#include "core/record/input_faults.hpp"

namespace fftscope {
namespace {

std::string status_name(int status) {
  constexpr auto names = name_list(
      "SUCCESS", "INVALID_PLAN", "ALLOC_FAILED", "INVALID_TYPE", "INVALID_VALUE", "INTERNAL_ERROR",
      "EXEC_FAILED", "SETUP_FAILED", "INVALID_SIZE", "UNALIGNED_DATA", "INCOMPLETE_PARAMETER_LIST",
      "INVALID_DEVICE", "PARSE_ERROR", "NO_WORKSPACE", "NOT_IMPLEMENTED", "LICENSE_ERROR", "NOT_SUPPORTED");
  return status > 0 && status < std::ssize(names) ? fmt::format("CUFFT_{}", names.at(status))
                                                  : fmt::format("status {}", status);
}

constexpr const char* placement_advice =
    "Make the plan in place only if it will run in place. Null arrays, or one array given twice, make it so.";

void add_misused_input(const NativeCall& call, std::vector<Cause>& causes) {
  const record::Misuse& misuse = call.start.misuse;
  if (call.destroyed_by > 0) {
    causes.push_back(seen_fault(
        CauseKind::input_overwritten,
        fmt::format(
            "Its input is what call {} left there, since a C2R transform uses its input as scratch space.",
            call.destroyed_by),
        "Copy the spectrum before each C2R transform, even one that is out of place."));
  } else if (misuse.was_overwritten_by_planner) {
    causes.push_back(seen_fault(
        CauseKind::input_overwritten,
        "Its input was filled before a plan was made, and the planner overwrote it while measuring.",
        "Make all plans first and fill the arrays afterwards, or plan with FFTW_ESTIMATE."));
  }
  const record::Kind kind = call.start.signature.kind;
  if (misuse.has_other_placement && kind != record::Kind::c2r && kind != record::Kind::hc2r && call.end &&
      call.end->input_after != 0 && call.end->input_after != call.hash(record::input_side))
    causes.push_back(seen_fault(
        CauseKind::input_overwritten,
        "Its plan was made in place and runs out of place, so it overwrote its input.", placement_advice));
}

}  // namespace

std::vector<Cause> faults_of(const NativeCall& call) {
  const record::Misuse& misuse = call.start.misuse;
  std::vector<Cause> causes;
  if (misuse.has_other_type)
    causes.push_back(
        seen_fault(CauseKind::wrong_type,
                   fmt::format("Its plan is for {} in {}, which is not the type of this function.",
                               describe(call.start.signature), format_of(call.start.signature.number).name),
                   "Call the function that has the type of the plan: cuFFT does not always refuse another."));
  if (misuse.bytes_needed > 0)
    causes.push_back(seen_fault(
        CauseKind::short_buffer,
        fmt::format("Its plan spans {} bytes of the {} buffer, which has {}.", misuse.bytes_needed,
                    misuse.short_side == record::input_side ? "input" : "output", misuse.bytes_held)));
  if (misuse.is_misaligned)
    causes.push_back(seen_fault(
        CauseKind::misaligned,
        "Its plan was made for arrays at a multiple of 16 bytes, and it was given one that is not."));
  if (misuse.is_concurrent)
    causes.push_back(
        seen_fault(CauseKind::shared_plan,
                   call.start.signature.library == record::Library::cufft
                       ? "Another thread was running the same plan at that moment."
                       : "Another thread was running the same plan into the same output at that moment."));
  if (!call.overlapped.empty() && !misuse.is_concurrent)
    causes.push_back(shared_work_area(call.overlapped.front()));
  if (call.end && call.end->status != 0)
    causes.push_back(
        seen_fault(CauseKind::failed_call,
                   call.end->status == record::unreadable_output
                       ? "It reported success, and then the GPU failed, so that its output could not be read."
                       : fmt::format("It returned {}.", status_name(call.end->status))));
  add_misused_input(call, causes);
  return causes;
}

std::vector<Cause> suspicions_of(const NativeCall& call) {
  if (call.start.misuse.has_other_placement)
    return {seen_fault(CauseKind::input_overwritten,
                       call.start.signature.is_in_place
                           ? "Its plan was made out of place, and runs in place."
                           : "Its plan was made in place, and runs out of place.",
                       placement_advice)};
  if (call.end && call.end->output_before != 0 && call.end->output_before == call.hash(record::output_side))
    return {seen_fault(CauseKind::not_written, "It reported success and wrote nothing.",
                       "Use another version of the library, or until then a new plan for each execution.")};
  return {};
}

Cause shared_work_area(Index other_call) {
  return seen_fault(
      CauseKind::shared_plan,
      fmt::format("It ran at the same time as call {}, on another stream and with the same work area.",
                  other_call),
      "Give each stream a plan or a work area of its own, or order the streams with an event. CuPy's "
      "cached plans have one work area for all streams.");
}

}  // namespace fftscope
