#include "ui/model/history.hpp"

#include "ui/model/modes.hpp"

namespace fftscope::ui {
namespace {

constexpr std::size_t mostSteps = 500;
constexpr std::size_t mostBytes = std::size_t{256} << 20U;

/// The size of the state's arrays that are not among those already `counted`.
std::size_t furtherBytes(const DocumentState& state, std::set<const std::byte*>& counted) {
  std::vector<Array> arrays{state.viewing.data, state.request.operands.input};
  for (const Result& result : resultsOf(state.request)) arrays.push_back(result.values);
  std::size_t bytes = 0;
  for (const Array& array : arrays)
    bytes += counted.insert(array.storage().get()).second ? array.bytes().size() : 0;
  return bytes;
}

}  // namespace

void History::remember(const DocumentState& left, const DocumentState& next) {
  future_.clear();
  if (left.request.sides.empty() && left.viewing.source.empty()) return;
  past_.push_back(left);
  std::set<const std::byte*> counted;
  furtherBytes(next, counted);
  std::size_t bytes = 0;
  bool hasOwnData = false;
  for (std::size_t age = 0, i = past_.size(); i-- > 0; ++age) {
    bytes += furtherBytes(past_[i], counted);
    const bool isLastOwn = past_[i].example.empty() && !std::exchange(hasOwnData, true);
    if (age > 0 && !isLastOwn && (age >= mostSteps || bytes > mostBytes))
      past_.erase(past_.begin() + static_cast<Index>(i));
  }
}

std::optional<DocumentState> History::step(std::vector<DocumentState>& from, std::vector<DocumentState>& to,
                                           const DocumentState& current) {
  if (from.empty()) return std::nullopt;
  to.push_back(current);
  DocumentState next = std::move(from.back());
  from.pop_back();
  return next;
}

}  // namespace fftscope::ui
