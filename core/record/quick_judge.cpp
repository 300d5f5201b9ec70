#include "core/record/quick_judge.hpp"

#include "core/compare/judgement.hpp"
#include "core/compare/preparation.hpp"

namespace fftscope {
namespace {

constexpr std::size_t most_setups = 256;

/// Engines have no DCTs, and take real transforms in one direction only.
bool has_plan(const record::Signature& signature) {
  return signature.rank <= 3 &&
         (signature.kind == record::Kind::c2c ||
          signature.kind == (signature.is_inverse ? record::Kind::c2r : record::Kind::r2c));
}

}  // namespace

const QuickJudge::Setup& QuickJudge::setup_for(const CallSite& site, const CallData& data) {
  const record::Signature& signature = site.signature;
  if (const auto known = setups_.find({signature, site.norm}); known != setups_.end()) return known->second;
  if (setups_.size() >= most_setups) setups_.clear();
  const Comparison prepared = prepared_comparison(call_request(site, data));
  auto problem = std::make_shared<Problem>(*prepared.problem);
  problem->input = {};
  problem->operands = {};
  const Shape lengths = site.lengths();
  const PlanKey plan{lengths, signature.batch,
                     signature.kind == record::Kind::c2c
                         ? Transform::c2c
                         : (signature.is_inverse ? Transform::c2r : Transform::r2c),
                     signature.is_inverse ? Direction::inverse : Direction::forward, problem->precision()};
  Setup setup{{.problem = problem, .format = prepared.format, .stated = prepared.stated},
              plan,
              {prepared.format, lengths},
              site.scale()};
  return setups_.emplace(std::pair(signature, site.norm), std::move(setup)).first->second;
}

std::optional<Assessment> QuickJudge::passed(const CallSite& site, const CallData& data) {
  if (!has_plan(site.signature) || site.flushes_to_zero) return std::nullopt;
  const Setup& setup = setup_for(site, data);
  const PlanKey& plan = setup.plan;
  if (data.input.type() != plan.input().type) return std::nullopt;
  const BufferPtr input = reference_.upload(data.input.reshaped(plan.input().shape()));
  BufferPtr output = reference_.allocate(plan.output());
  reference_.execute(plan, *input, *output);
  if (setup.scale != 1)
    output = reference_.crop(*output, plan.output().sizes, Shape(plan.sizes.size(), 0), {setup.scale});

  const Shape shape = plan.output().shape();
  const Aligned pair{reference_.download(*output), data.output.reshaped(shape),
                     last_axes(site.signature.rank + 1, site.signature.rank)};
  ErrorBounds bounds{{shape, pair.axes}};
  Differences differences = measure_differences(pair.a, pair.b, bounds.members);
  for (const Difference& member : differences.members) {
    bounds.each.push_back(setup.model.transform(member.a));
    // An inverse transform has no such allowance.
    if (site.signature.is_inverse) bounds.each.back().dominant_gain = 1;
  }
  Assessment assessment = assess(pair.a, pair.b, bounds, ExpectedKind::reference, std::move(differences));
  if (!assessment.agrees() ||
      !passes(judgement_of(pair, bounds, assessment, {setup.comparison, pair.axes}).verdict()))
    return std::nullopt;
  return assessment;
}

}  // namespace fftscope
