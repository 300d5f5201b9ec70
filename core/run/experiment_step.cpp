#include "core/run/experiment_step.hpp"

#include <fmt/ranges.h>

#include "core/array/error.hpp"
#include "core/formats/source.hpp"
#include "core/run/kernels.hpp"
#include "core/run/steps/formula.hpp"
#include "core/run/steps/sample_positions.hpp"

namespace fftscope {
namespace {

using StepKind = ExperimentStep::Kind;

/// The words of one step, which are taken off its two ends. What is left can be a path with spaces in it.
class StepReader {
 public:
  explicit StepReader(std::string_view text) : text_(trimmed(text)), rest_(text_) {}

  ExperimentStep read() && {
    std::vector<std::string_view> names(Names<StepKind>::values.begin(), Names<StepKind>::values.end());
    names.insert(names.end(), Names<Edit::Kind>::values.begin(), Names<Edit::Kind>::values.end());
    choice_ = choose_name(take_first(), names, "step");
    constexpr auto first_edit = static_cast<std::size_t>(StepKind::edit);
    ExperimentStep step{.kind = static_cast<StepKind>(std::min(choice_, first_edit))};
    if (step.kind == StepKind::edit) {
      step.edit = read_edit(static_cast<Edit::Kind>(choice_ - first_edit));
    } else {
      read_arguments(step);
    }
    require(rest_.empty());
    return step;
  }

 private:
  void require(bool holds) const {
    constexpr auto usages = name_list(
        "convolve KERNEL, as in 'convolve gaussian:2'", "correlate KERNEL, as in 'correlate psf.npy'",
        "wiener KERNEL BALANCE, with a balance of zero or more, as in 'wiener gaussian:2 0.01'",
        "richardson-lucy KERNEL N, with 1 to 1000 iterations, as in 'richardson-lucy gaussian:2 20'",
        "filter FORMULA, as in 'filter 2*pi*i*kx'", "fft alone", "ifft alone",
        "nufft TRAJECTORY, as in 'nufft traj.cfl' or 'nufft radial:64'",
        "nufft-adjoint TRAJECTORY SHAPE, as in 'nufft-adjoint traj.cfl 256x256'",
        "gridding TRAJECTORY SHAPE, as in 'gridding traj.cfl 256x256'", "lowpass RADIUS, as in 'lowpass 0.2'",
        "highpass RADIUS, as in 'highpass 0.1'", "bandpass LOW HIGH, as in 'bandpass 0.1 0.3'",
        "erase RADIUS POINT..., as in 'erase 0.02 0.1,0.25'",
        "spike HEIGHT POINT..., as in 'spike 0.25 0.03,0.05'", "noise AMOUNT [SEED], as in 'noise 0.05'",
        "undersample FACTOR [AXIS], as in 'undersample 2'",
        "partial-fourier FRACTION [AXIS], as in 'partial-fourier 0.625'", "hann alone");
    if (!holds)
      throw InputError(fmt::format("The step '{}' cannot be read: write {}.", text_, usages.at(choice_)));
  }

  std::string_view take_first() {
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" \t"));
    rest_ = trimmed(rest_.substr(word.size()));
    return word;
  }

  [[nodiscard]] std::string_view last() const { return rest_.substr(rest_.find_last_of(" \t") + 1); }

  std::string_view take_last() {
    const std::string_view word = last();
    rest_ = trimmed(rest_.substr(0, rest_.size() - word.size()));
    return word;
  }

  [[nodiscard]] double number(std::string_view word) const {
    require(to_number(word).has_value());
    return *to_number(word);
  }

  [[nodiscard]] Index whole(std::string_view word, Index least, Index most) const {
    const Index value = to_integer(word).value_or(least - 1);
    require(value >= least && value <= most);
    return value;
  }

  void read_arguments(ExperimentStep& step) {
    constexpr Index most_iterations = 1000;
    if (step.kind == StepKind::fft || step.kind == StepKind::ifft) return;
    if (step.kind == StepKind::wiener) require((step.amount = number(take_last())) >= 0);
    if (step.kind == StepKind::richardson_lucy)
      step.amount = static_cast<double>(whole(take_last(), 1, most_iterations));

    if (step.takes_samples() && !rest_.empty() &&
        last().find_first_not_of("0123456789xX,") == std::string_view::npos) {
      std::string shape = lower_case(take_last());
      std::ranges::replace(shape, ',', 'x');
      for (const std::string& length : split(shape, 'x'))
        step.shape.push_back(whole(length, 1, max_elements));
      require(step.shape.size() <= 3);
    }
    // A shape that is written in another way would be taken for the end of a path.
    require(!step.takes_samples() || rest_.empty() ||
            last().find_first_not_of("0123456789:") != std::string_view::npos);
    step.operand = std::exchange(rest_, {});
    require(step.takes_samples() || !step.operand.empty());
    if (step.kind == StepKind::filter) Formula{step.operand};
    std::ignore = step.names_source();  // It refuses a name with wrong arguments.
  }

  Edit read_edit(Edit::Kind kind) {
    using enum Edit::Kind;
    Edit edit{.kind = kind};
    const auto has_argument = [&] { return !rest_.empty() && !lower_case(rest_).starts_with("in "); };
    if (kind != hann) edit.amount = number(take_first());
    if (kind == bandpass) edit.upper = number(take_first());
    if (kind == noise && has_argument())
      edit.seed = whole(take_first(), 0, std::numeric_limits<Index>::max());
    if ((kind == undersample || kind == partial_fourier) && has_argument())
      edit.axis = static_cast<int>(whole(take_first(), 0, 2));
    while ((kind == erase || kind == spike) && (has_argument() || edit.points.empty())) {
      Frequency& point = edit.points.emplace_back();
      for (const std::string& frequency : split(take_first(), ',')) point.push_back(number(frequency));
    }
    if (rest_.empty() || has_argument()) return edit;
    take_first();
    for (const std::string& place : split(take_first(), ','))
      edit.within.push_back(place == "all" ? Edit::everywhere : whole(place, 0, max_elements));
    return edit;
  }

  std::string_view text_;
  std::string_view rest_;
  /// Among the names of the steps, followed by those of the edits.
  std::size_t choice_ = 0;
};

std::string text_of_edit(const Edit& edit) {
  using enum Edit::Kind;
  std::string text = name_of(edit.kind);
  if (edit.kind != hann) text += fmt::format(" {}", edit.amount);
  if (edit.kind == bandpass) text += fmt::format(" {}", edit.upper);
  if (edit.kind == noise && edit.seed != 0) text += fmt::format(" {}", edit.seed);
  if ((edit.kind == undersample || edit.kind == partial_fourier) && edit.axis != 0)
    text += fmt::format(" {}", edit.axis);
  for (const Frequency& point : edit.points) text += fmt::format(" {}", fmt::join(point, ","));
  for (std::size_t axis = 0; axis < edit.within.size(); ++axis)
    text += (axis == 0 ? " in " : ",") +
            (edit.within[axis] == Edit::everywhere ? "all" : std::to_string(edit.within[axis]));
  return text;
}

}  // namespace

ExperimentStep ExperimentStep::parse(std::string_view text) { return StepReader(text).read(); }

std::string ExperimentStep::text() const {
  if (kind == Kind::edit) return text_of_edit(edit);
  const bool has_amount = kind == Kind::wiener || kind == Kind::richardson_lucy;
  return sentences({name_of(kind), operand, has_amount ? fmt::format("{}", amount) : "",
                    shape.empty() ? "" : format_shape(shape)});
}

std::string ExperimentStep::title() const {
  ExperimentStep brief = *this;
  if (names_source()) brief.operand = short_name(operand);
  // A stroke of the brush has hundreds of points, which are left out.
  if (edit.points.size() > 1) brief.edit.points.clear();
  return brief.text();
}

bool ExperimentStep::names_source() const {
  if (has_kernel()) return !NamedKernel::parse(operand);
  return has_trajectory() && !operand.empty() && !named_spokes(operand);
}

}  // namespace fftscope
