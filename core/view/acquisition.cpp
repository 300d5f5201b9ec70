#include "core/view/acquisition.hpp"

#include <numbers>
#include <utility>

namespace fftscope {
namespace {

/// The object moves to and fro this often during a scan, which puts its ghosts as many samples apart.
double breaths_in(Index rows) { return std::max(2.0, std::round(rows / 8.0)); }

Index shots_of(FillOrder order, Index rows, Index columns) {
  const Index longest = std::max(rows, columns);
  if (order == FillOrder::radial) return std::llround(longest * std::numbers::pi / 2);
  return order == FillOrder::spiral ? divide_up(longest, 2) : rows;
}

}  // namespace

Trajectory::Trajectory(FillOrder order, Index rows, Index columns)
    : order_(order), rows_(rows), columns_(columns), shots_(shots_of(order, rows, columns)) {}

Trajectory::Point Trajectory::at(Index shot, double along) const {
  const Index middle_row = rows_ / 2;
  const Index middle_column = columns_ / 2;
  const auto polar = [&](double radius, double angle) {
    return Point{middle_row + radius * rows_ * std::sin(angle),
                 middle_column + radius * columns_ * std::cos(angle)};
  };
  const auto on_line = [&](Index row, double across) {
    return Point{static_cast<double>(row), across * static_cast<double>(columns_ - 1)};
  };
  switch (order_) {
    case FillOrder::linear: return on_line(shot, along);
    case FillOrder::centric: return on_line(middle_row + (shot % 2 == 0 ? shot / 2 : -(shot + 1) / 2), along);
    case FillOrder::epi: return on_line(shot, shot % 2 == 0 ? along : 1 - along);
    // The golden angle spreads any number of spokes evenly.
    case FillOrder::radial: return polar(along - 0.5, shot * std::numbers::pi / std::numbers::phi);
    case FillOrder::spiral: break;
  }
  return polar(0.5 * (shot + along) / shots_, full_turn * along);
}

std::vector<Trajectory::Point> Trajectory::recent_path(double progress) const {
  constexpr int points_in_shot = 64;
  // Only these go on from one shot to the next without a pause.
  const bool is_continuous = order_ == FillOrder::epi || order_ == FillOrder::spiral;
  const double now = std::min(progress * shots_, shots_ - 1e-9);
  const auto current = static_cast<Index>(now);
  std::vector<Point> path;
  for (Index shot = std::max<Index>(0, current - (is_continuous ? 2 : 0)); shot <= current; ++shot) {
    for (int i = 0; i <= points_in_shot; ++i)
      path.push_back(at(shot, (shot < current ? 1 : now - shot) * i / points_in_shot));
  }
  return path;
}

Array acquisition_factor(const Acquisition& acquisition, Index rows, Index columns) {
  const Trajectory trajectory(acquisition.order, rows, columns);
  // Steps are at most half a sample long, even on the outermost turn of a spiral.
  const Index steps = std::max(rows, columns) * (acquisition.order == FillOrder::spiral ? 7 : 2);
  ArrayBuilder factor({rows, columns}, complex128);
  auto* values = factor.data<Complex>();
  // A finished scan leaves nothing out, not even the corners that spokes and spirals never reach.
  std::fill_n(values, rows * columns, Complex(acquisition.progress >= 1 ? 1 : 0));
  const double done = acquisition.progress * trajectory.shots();
  const Index middle_row = rows / 2;
  for (Index shot = 0; shot < std::min<double>(done, trajectory.shots()); ++shot) {
    const double shift =
        acquisition.motion * std::sin(full_turn * breaths_in(rows) * shot / trajectory.shots());
    Index phase_row = -1;
    Complex phase;
    for (Index step = 0; step <= steps && step <= (done - shot) * steps; ++step) {
      const Trajectory::Point point = trajectory.at(shot, static_cast<double>(step) / steps);
      const Index row = std::llround(point.row);
      const Index column = std::llround(point.column);
      if (row < 0 || row >= rows || column < 0 || column >= columns) continue;
      if (std::exchange(phase_row, row) != row)
        phase = std::polar(1.0, -full_turn * (row - middle_row) * shift);
      values[row * columns + column] = phase;
    }
  }
  return std::move(factor).finish();
}

}  // namespace fftscope
