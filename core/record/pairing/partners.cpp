#include "core/record/pairing/partners.hpp"

#include "core/array/random.hpp"
#include "core/verdict/difference.hpp"

namespace fftscope {
namespace {

using record::Kind;

constexpr int most_permuted_axes = 4;

bool is_fourier(const record::Signature& signature) { return signature.kind <= Kind::c2r; }

/// Without the axes of length 1.
Shape long_axes(const record::Signature& signature) { return squeezed(CallSite{signature}.lengths()); }

/// Whether the last of its long axes is halved on that side.
bool has_half(const record::Signature& signature, record::Side side) {
  return is_halved(signature.kind, side) && signature.lengths.at(signature.rank - 1) > 1;
}

Members members_of(const record::Signature& signature, record::Side side) {
  return {batched_shape(signature, side), last_axes(signature.rank + 1, signature.rank)};
}

/// The members of one call, read as if they lay like those of another.
class RearrangedView {
 public:
  /// With `symmetrises`, it gives the Hermitian part.
  RearrangedView(const CallValues& from, const record::Signature& to, const Axes& order, record::Side side,
                 bool symmetrises)
      : values_(from.arrays.at(side)),
        member_size_(values_.size() / from.signature().batch),
        symmetrises_(symmetrises) {
    const Shape lengths = long_axes(from.signature());
    const bool is_half = has_half(from.signature(), side);
    const Shape strides = strides_of(is_half ? half_sizes(lengths) : lengths);
    for (const int axis : order)
      axes_.push_back(
          {lengths[axis], lengths[axis], strides[axis], is_half && axis + 1 == std::ssize(lengths)});
    if (has_half(to, side)) axes_.back().kept = half_length(axes_.back().kept);
  }

  Complex operator()(Index member, Index element) const {
    Index own = member * member_size_;
    Index mirrored = own;
    bool has_own = true;
    bool has_mirrored = true;
    for (auto axis = axes_.rbegin(); axis != axes_.rend(); element /= axis->kept, ++axis) {
      const Index position = element % axis->kept;
      const Index opposite = position == 0 ? 0 : axis->length - position;
      own += position * axis->stride;
      mirrored += opposite * axis->stride;
      if (!axis->is_halved) continue;
      has_own = 2 * position <= axis->length;
      has_mirrored = 2 * opposite <= axis->length;
    }
    if (!has_own) return std::conj(values_[mirrored]);
    return symmetrises_ && has_mirrored ? (values_[own] + std::conj(values_[mirrored])) / 2.0 : values_[own];
  }

 private:
  struct Axis {
    Index length;
    /// How much of it the other call holds.
    Index kept;
    Index stride;
    bool is_halved;
  };

  const Array& values_;
  Index member_size_;
  bool symmetrises_;
  std::vector<Axis> axes_;
};

bool ends_real(const CallValues& b, const MemberRun& run) {
  return b.signature().kind == Kind::c2r || run.call->signature().kind == Kind::c2r;
}

Array gathered(const CallValues& b, const Partners& partners, record::Side side, bool symmetrises) {
  const Array& own = b.arrays.at(side);
  const MemberRun& first = partners.front();
  const auto lies_alike = [&](const MemberRun& run) {
    return run.call->signature().kind == b.signature().kind && std::ranges::is_sorted(run.order) &&
           !symmetrises;
  };
  if (partners.size() == 1 && first.count == first.call->signature().batch && lies_alike(first) &&
      factor_of(b, first, side) == 1)
    return first.call->arrays.at(side).reshaped(own.shape());

  ElementType type{Precision::f32, own.type().field};
  for (const MemberRun& run : partners) type = common_type(type, run.call->arrays.at(side).type());
  const Index size = own.size() / b.signature().batch;
  ArrayBuilder result(own.shape(), type);
  with_element_type(type, [&]<class T>(T) {
    T* next = result.data<T>();
    for (const MemberRun& run : partners) {
      const double factor = factor_of(b, run, side);
      const auto fill = [&](const auto& value_at) {
        parallel_for(run.count * size, default_grain, [&](Index begin, Index end) {
          for (Index i = begin; i < end; ++i) next[i] = element_cast<T>(factor * value_at(i));
        });
      };
      if (lies_alike(run)) {
        fill([&, &values = run.call->arrays.at(side)](Index i) { return values[run.first * size + i]; });
      } else {
        const RearrangedView view(*run.call, b.signature(), run.order, side, symmetrises);
        fill([&](Index i) { return view(run.first + i / size, i % size); });
      }
      next += run.count * size;
    }
  });
  return std::move(result).finish();
}

/// That side of A's members, as B's call would have it.
Array in_form_of(const CallValues& b, const Partners& partners, record::Side side) {
  return gathered(b, partners, side, false);
}

Axes own_order(const CallValues& call) {
  return all_axes(static_cast<int>(long_axes(call.signature()).size()));
}

double fingerprint_distance(const CallValues& b, const MemberRun& partner) {
  Fingerprint scaled = partner.call->fingerprints[record::input_side];
  for (double& sum : scaled) sum *= partner.factor;
  return relative_distance(b.fingerprints[record::input_side], scaled);
}

double mean_norm(const std::vector<Magnitude>& sizes) {
  Magnitude all;
  for (const Magnitude& size : sizes) all.add(size);
  return all.l2 / std::sqrt(sizes.size());
}

}  // namespace

CallValues::CallValues(Index call_number, CallSitePtr call_site, Array input, Array output)
    : number(call_number), site(std::move(call_site)) {
  if (input.empty() || output.empty()) return;
  const Members members = members_of(signature(), record::input_side);
  sizes = member_magnitudes(input.reshaped(members.shape()), members);
  mean_size = mean_norm(sizes);
  arrays = {std::move(input), std::move(output)};
}

double CallValues::peak(Index first, Index count) const {
  return std::ranges::max(std::span(sizes).subspan(first, count), {}, &Magnitude::peak).peak;
}

std::vector<Axes> axis_orders(const CallValues& a, const CallValues& b) {
  const record::Signature& from = a.signature();
  const record::Signature& to = b.signature();
  // An orthogonal DCT or DST differs from the others by more than a factor.
  if (from.is_inverse != to.is_inverse || a.site->orthogonalize != b.site->orthogonalize ||
      (from.kind != to.kind && !(is_fourier(from) && is_fourier(to))))
    return {};
  if (!a.has_arrays() || !b.has_arrays())
    return from.kind == to.kind && from.lengths == to.lengths && from.batch == to.batch
               ? std::vector<Axes>{own_order(b)}
               : std::vector<Axes>();
  const Shape lengths = long_axes(from);
  const Shape wanted = long_axes(to);
  std::vector<Axes> orders;
  if (!std::ranges::is_permutation(lengths, wanted)) return orders;
  Axes order = own_order(a);
  do {
    if (lengths_along(lengths, order) == wanted) orders.push_back(order);
  } while (order.size() <= most_permuted_axes && std::ranges::next_permutation(order).found);
  return orders;
}

double factor_of(const CallValues& b, const MemberRun& run, record::Side side) {
  return side == record::input_side ? run.factor : run.factor * b.site->scale() / run.call->site->scale();
}

std::array<Array, 2> comparable_inputs(const CallValues& b, const Partners& partners) {
  const record::Side side = record::input_side;
  if (std::ranges::none_of(partners, std::bind_front(ends_real, std::cref(b))))
    return {in_form_of(b, partners, side), b.arrays[side]};
  const Partners itself{{CallValuesPtr(CallValuesPtr(), &b), 0, b.signature().batch, own_order(b)}};
  return {gathered(b, partners, side, true), gathered(b, itself, side, true)};
}

Array handed_output(const CallValues& b, const Partners& partners) {
  Array output = in_form_of(b, partners, record::output_side);
  const Array& own = b.arrays[record::output_side];
  const auto is_real = [](const MemberRun& run) { return run.call->signature().kind == Kind::c2r; };
  if (!own.is_complex() || std::ranges::none_of(partners, is_real)) return output;
  return Array::generate(own.shape(), own.type(),
                         [&](Index i) { return Complex(output[i].real(), own[i].imag()); });
}

double distance_between(const Array& a, const Array& b, const record::Signature& signature) {
  const Shape shape{signature.batch, a.size() / signature.batch};
  const Differences differences = measure_differences(a.reshaped(shape), b.reshaped(shape), {shape, {1}});
  if (differences.total.one_sided > 0) return HUGE_VAL;
  double distance = 0;
  for (const Difference& member : differences.members) {
    if (member.error.l2 > 0)
      distance = std::max({distance, member.error.l2 / std::max(member.a.l2, member.b.l2),
                           member.error.peak / member.peak()});
  }
  return distance;
}

double distance_between(const CallValues& b, const Partners& partners, double enough) {
  const MemberRun& first = partners.front();
  if (!b.has_arrays() || !first.call->has_arrays()) return fingerprint_distance(b, first);
  if (first.call->signature().kind == b.signature().kind && std::ranges::is_sorted(first.order)) {
    const double plain = distance_between(in_form_of(b, partners, record::input_side),
                                          b.arrays[record::input_side], b.signature());
    if (plain <= enough || !ends_real(b, first)) return plain;
  }
  const auto [of_a, of_b] = comparable_inputs(b, partners);
  return distance_between(of_a, of_b, b.signature());
}

bool agrees_in_many_elements(const CallValues& b, Index member, const MemberRun& partner) {
  constexpr Index probes = 256;
  constexpr double alike = 1e-3;
  if (!b.has_arrays() || !partner.call->has_arrays()) return false;
  const record::Side side = record::input_side;
  const RearrangedView theirs(*partner.call, b.signature(), partner.order, side, false);
  const Index size = b.arrays[side].size() / b.signature().batch;
  Index telling = 0;
  Index agreeing = 0;
  for (Index probe = 0; probe < probes; ++probe) {
    const auto i = static_cast<Index>(random_bits(size, probe) % size);
    const Complex own = b.arrays[side][member * size + i];
    telling += own != 0.0 ? 1 : 0;
    agreeing += modulus(partner.factor * theirs(partner.first, i) - own) < alike * modulus(own) ? 1 : 0;
  }
  return agreeing >= 8 && 5 * agreeing >= telling;
}

double member_distance(const CallValues& b, Index member, const MemberRun& partner, double most) {
  if (!b.has_arrays() || !partner.call->has_arrays()) {
    const double distance = fingerprint_distance(b, partner);
    return distance <= most ? distance : HUGE_VAL;
  }
  const record::Side side = record::input_side;
  const double norm = b.sizes[member].l2;
  const double peak = partner.factor * partner.call->sizes[partner.first].peak;
  if (norm == 0) return peak == 0 ? 0 : HUGE_VAL;
  if (!ends_real(b, partner) && std::abs(peak - b.sizes[member].peak) > most * norm) return HUGE_VAL;
  const RearrangedView theirs(*partner.call, b.signature(), partner.order, side, ends_real(b, partner));
  const RearrangedView own(b, b.signature(), own_order(b), side, ends_real(b, partner));
  double squares = 0;
  for (Index i = 0; i < b.arrays[side].size() / b.signature().batch && squares <= most * most; ++i)
    squares += std::norm((partner.factor * theirs(partner.first, i) - own(member, i)) / norm);
  return squares <= most * most ? std::sqrt(squares) : HUGE_VAL;
}

}  // namespace fftscope
