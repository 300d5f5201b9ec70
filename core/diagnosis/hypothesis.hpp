#pragma once

#include "core/array/rearrange.hpp"
#include "core/diagnosis/evidence.hpp"

namespace fftscope {

/// The value of one element, or nothing where a fault has destroyed it.
using Recovered = std::optional<Complex>;
using View = std::function<Recovered(Index)>;
/// Gives element i of the expected array from the actual values.
using Undo = std::function<Recovered(const View& actual, Index i)>;

/// What may have gone wrong, in a form that can be tested.
struct Hypothesis {
  /// {B} stands for the wrong side and {A} for the other.
  std::string detail;
  /// Empty if the actual values stay as they are.
  Undo undo;
  /// What the fault would make of the expected values, if it cannot be undone.
  Array remade;
  /// Set if the evidence's own limits do not apply.
  std::optional<ErrorBounds> bounds;
  std::optional<Region> region;
  /// The actual values are this many times too large.
  Complex scale = 1;
  /// Set if it calls for other advice than that of its kind of cause.
  std::string advice;
  /// Its family has found a pattern that chance would not leave, so it counts however small the difference
  /// is.
  bool has_own_evidence = false;
  // These two are copied to the Cause.
  std::string unchecked;
  Array multiplier;
};

using Hypotheses = std::vector<Hypothesis>;

/// The undo that finds element i at `source(i)`.
template <class Source>
Undo found_at(Source source) {
  return [source = std::move(source)](const View& actual, Index i) { return actual(source(i)); };
}

/// The undo that replaces each value by `change(value, i)`.
template <class Change>
Undo changed_by(Change change) {
  return [change = std::move(change)](const View& actual, Index i) {
    const Recovered value = actual(i);
    return value ? Recovered(change(*value, i)) : std::nullopt;
  };
}

/// The undo that gives up the elements for which `lost(i)` holds.
template <class Test>
Undo without(Test lost) {
  return [lost = std::move(lost)](const View& actual, Index i) { return lost(i) ? std::nullopt : actual(i); };
}

/// A generator of hypotheses for one kind of cause. Adding one takes a file in causes/ and a line in
/// families.cpp.
struct Family {
  enum class Method {
    /// Its hypotheses follow from the shapes alone, so any two can be tried together.
    enumerated,
    /// It estimates their parameters from the values.
    fitted,
    /// It gives up part of the array and keeps the rest.
    local,
    /// It needs transforms, and is asked only when the cheaper families have failed.
    costly,
    /// It fits so many differences that it is asked only when pairs of causes have failed too.
    last_resort
  };

  CauseKind kind;
  Method method;
  Hypotheses (*propose)(const Evidence&);
  /// It takes the arrays to lie in row-major order, and so is asked again for the other orders.
  bool depends_on_storage = false;
};

/// The most specific first.
std::span<const Family> families();

}  // namespace fftscope
