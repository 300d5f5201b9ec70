#pragma once

#include "core/array/array.hpp"

namespace fftscope {

enum class FillOrder { linear, centric, epi, radial, spiral };

template <>
struct Names<FillOrder> {
  static constexpr std::string_view noun = "order of filling";
  static constexpr auto values = name_list("linear", "centric", "EPI", "radial", "spiral");
};

/// A scan that measures a plane of k-space, sample after sample.
struct Acquisition {
  /// Whether the scan is complete and free of motion, and so leaves k-space unchanged.
  [[nodiscard]] bool is_ideal() const { return progress >= 1 && motion == 0; }

  FillOrder order = FillOrder::linear;
  /// How much of the scan is done, from 0 to 1.
  double progress = 1;
  /// How far the object moves up and down between lines, as a fraction of the field of view.
  double motion = 0;

  bool operator==(const Acquisition&) const = default;
};

/// The path of a scan through k-space. It is made of shots: lines, spokes, or turns of a spiral.
class Trajectory {
 public:
  Trajectory(FillOrder order, Index rows, Index columns);

  /// In samples, with zero frequency at (rows / 2, columns / 2). It may lie outside the plane.
  struct Point {
    double row = 0;
    double column = 0;
  };

  [[nodiscard]] Index shots() const { return shots_; }
  /// `along` goes from 0 to 1 during the shot.
  [[nodiscard]] Point at(Index shot, double along) const;
  /// The last few shots before `progress`, as a line to draw.
  [[nodiscard]] std::vector<Point> recent_path(double progress) const;

 private:
  FillOrder order_;
  Index rows_;
  Index columns_;
  Index shots_;
};

/// What the scan multiplies centred k-space by: zero where it has not been yet, and the phase of the motion.
Array acquisition_factor(const Acquisition& acquisition, Index rows, Index columns);

}  // namespace fftscope
