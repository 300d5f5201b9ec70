#include "core/verdict/hidden_differences.hpp"

#include <fmt/format.h>

namespace fftscope {
namespace {

/// Two real columns are the parts of one complex quantity, unless the first is a rising coordinate.
bool holds_complex_pairs(const Array& table) {
  if (table.is_complex() || table.shape().back() != 2) return false;
  for (Index i = 2; i < table.size(); i += 2) {
    if (table[i].real() <= table[i - 2].real()) return true;
  }
  return false;
}

/// As %f leaves small values. A short number such as 0.5 may well be exact.
bool has_lost_its_digits(const std::optional<PrintedDigits>& printed, const Magnitude& size) {
  return printed && size.non_finite == 0 && size.peak < 0.1 &&
         printed->half_unit(size.peak) > coarsest_printing * size.peak;
}

}  // namespace

bool is_table(const Array& a, const Array& b) {
  const auto has_columns = [](const Array& values) {
    return values.rank() == 2 && std::ssize(values.metadata().columns) == values.shape().back();
  };
  return has_columns(a) || has_columns(b);
}

std::string coarse_printing_text(const Array& a, const Array& b, const ErrorBounds& bounds,
                                 const Members& members) {
  constexpr std::string_view advice = "Print them with %.9g, or save them in binary.";
  if (!a.metadata().printed && !b.metadata().printed) return {};
  const Differences differences = measure_differences(a, b, members);
  for (Index member = 0; member < members.count(); ++member) {
    const Difference& difference = differences.members[member];
    const Index first = members.ungrouped_index(member * members.size());
    const std::string values = members.count() == 1 ? "The values"
                               : is_table(a, b)     ? fmt::format("The values in column {}", member)
                                                    : fmt::format("The values of batch member {}", member);
    // A table's bounds are those of its largest column.
    const double bound = members.count() == bounds.members.count() ? bounds.of(difference.worst).element : 0;
    if (has_lost_its_digits(a.metadata().printed_at(first), difference.a) ||
        has_lost_its_digits(b.metadata().printed_at(first), difference.b))
      return fmt::format("{} were printed with hardly a digit that is not zero. {}", values, advice);
    if (difference.error.peak > std::max(coarsest_printing * difference.peak(), bound)) {
      return fmt::format(
          "{} were printed with so few digits that a difference of {} the peak cannot be judged. {}", values,
          format_share(difference.error.peak / difference.peak()), advice);
    }
  }
  return {};
}

std::string weak_column_text(const Array& a, const Array& b, const ErrorBounds& bounds, Peers peers) {
  constexpr Index most_columns = 16;
  // A narrow array may be one transform after all, whose weak lines carry the rounding of the others.
  constexpr double margin = 10;
  if (a.rank() != 2 || bounds.each.size() != 1) return {};
  const int along = is_table(a, b) || a.shape()[0] > a.shape()[1] ? 0 : 1;
  const Members columns(a.shape(), {along});
  const bool is_narrow = columns.count() <= most_columns && columns.size() >= 4 * columns.count();
  if (!is_table(a, b) && (!is_narrow || holds_complex_pairs(a))) return {};

  const double widening = bounds.each.front().l2 / bounds_among_peers(a, peers).each.front().l2;
  peers.rounds *= std::fmax(1, widening) * (is_table(a, b) ? 1 : margin);
  peers.axes = {along};
  const Assessment assessment = assess_peers(a, b, peers).assessment;
  if (!assessment.exceeds_bounds()) return {};
  const Index column = columns.member_of(assessment.worst);
  const Difference own = measure_differences(a, b, columns).members[column];
  return fmt::format(
      "{} {} is weaker than the rest, and differs by {} its own size. If it is a quantity of its own, judge "
      "it with --axes {}. If one transform made the whole array, state --axes 0,1.",
      along == 0 ? "Column" : "Row", column, format_share(own.error.l2 / std::max(own.a.l2, own.b.l2)),
      along);
}

}  // namespace fftscope
