#include "core/verdict/weak_column.hpp"

#include "core/array/words.hpp"
#include "core/verdict/assessment.hpp"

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

}  // namespace

std::string weak_column_text(const Array& a, const Array& b, const ErrorBounds& bounds) {
  constexpr Index most_columns = 16;
  // How many times the whole's relative bound a column may be off.
  constexpr double margin = 10;
  if (a.rank() != 2 || bounds.each.size() != 1) return {};
  const int along = a.shape()[0] > a.shape()[1] ? 0 : 1;
  const Members columns(a.shape(), {along});
  if (columns.count() > most_columns || columns.size() < 4 * columns.count() || holds_complex_pairs(a))
    return {};
  const Differences differences = measure_differences(a, b, columns);
  const double whole = differences.total.a.l2;
  const double allowed =
      margin * bounds.each.front().l2 / (bounds.keep == Keep::power ? std::sqrt(whole) : whole);
  for (Index column = 0; column < columns.count(); ++column) {
    const Difference& difference = differences.members[column];
    const double size = std::max(difference.a.l2, difference.b.l2);
    if (difference.error.l2 <= allowed * size) continue;
    double error = 0;
    for (Index n = 0; n < columns.size(); ++n) {
      const Index i = columns.ungrouped_index(column * columns.size() + n);
      error = std::hypot(error, error_beyond_printing(a[i], b[i], a.metadata(), b.metadata()));
    }
    if (error > allowed * size)
      return fmt::format(
          "{} {} is far weaker than the rest, and differs by {} its own size. If it is a quantity of its "
          "own, judge it with --axes {}. If one transform made the whole array, state --axes 0,1.",
          along == 0 ? "Column" : "Row", column, format_share(error / size), along);
  }
  return {};
}

}  // namespace fftscope
