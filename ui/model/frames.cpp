#include "ui/model/frames.hpp"

#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr Index framesOfAnAmount = 100;

double shareAt(Index frame) { return static_cast<double>(frame + 1) / framesOfAnAmount; }

void addSlices(const Column& column, std::vector<FrameSeries>& all) {
  for (const int axis : column.frame.slice_axes()) {
    all.push_back({qs(column.frame.axis_name(axis)), column.frame.shape()[axis],
                   [axis, slice = column.slice, combines = axis != column.combined_axis](SceneSource& source,
                                                                                         Index frame) {
                     SceneOptions& options = source.content.options;
                     options.slice = slice;
                     options.slice[axis] = frame;
                     options.combine = options.combine && combines;
                   }});
  }
}

/// The scan, the motion and each filter. Their frames go from almost no effect to the present amount.
void addEffects(const ViewSpec& spec, std::vector<FrameSeries>& all) {
  if (spec.shows_kspace_plane()) {
    all.push_back({QObject::tr("the scan"), framesOfAnAmount, [](SceneSource& source, Index frame) {
                     source.viewing.spec.acquisition.progress = shareAt(frame);
                   }});
  }
  if (const double motion = spec.acquisition.motion; motion > 0) {
    all.push_back({QObject::tr("motion"), framesOfAnAmount, [motion](SceneSource& source, Index frame) {
                     source.viewing.spec.acquisition.motion = motion * shareAt(frame);
                   }});
  }
  using enum Edit::Kind;
  const std::map<Edit::Kind, double> harmless{{lowpass, 0.7}, {highpass, 0},    {bandpass, 0},
                                              {noise, 0},     {undersample, 1}, {partial_fourier, 1}};
  for (std::size_t i = 0; i < spec.edits.size(); ++i) {
    const Edit& edit = spec.edits[i];
    if (!harmless.contains(edit.kind)) continue;
    all.push_back({qs(name_of(edit.kind)), framesOfAnAmount,
                   [i, edit, start = harmless.at(edit.kind)](SceneSource& source, Index frame) {
                     source.viewing.spec.edits[i].amount = std::lerp(start, edit.amount, shareAt(frame));
                     source.viewing.spec.edits[i].upper = edit.upper * shareAt(frame);
                   }});
  }
}

}  // namespace

std::vector<FrameSeries> frameSeriesOf(const SceneSource& source, const Scene& scene) {
  std::vector<FrameSeries> all;
  if (scene.comparison) addSlices(scene.columns.front(), all);
  const Viewing& viewing = source.viewing;
  for (int axis = 0; axis < std::ssize(viewing.spec.axes); ++axis) {
    const Index length = viewing.data.shape()[axis];
    if (viewing.spec.axes[axis].use != AxisUse::slider || length == 1) continue;
    all.push_back(
        {qs(axis_label(viewing.data, viewing.spec, axis).name), length,
         [axis](SceneSource& moved, Index frame) { moved.viewing.spec.axes[axis].position = frame; }});
  }
  if (!source.comparison && source.results.empty()) addEffects(viewing.spec, all);
  return all;
}

}  // namespace fftscope::ui
