#include "ui/model/finder.hpp"

#include "core/view/search.hpp"
#include "ui/model/drawn_edits.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

bool isEditableKspace(const ViewSpec& spec) {
  return spec.domain == Domain::frequency && spec.obstacle_to_editing().empty();
}

QString placeOf(const Viewing& viewing, const Shape& position) {
  QStringList parts;
  for (const int axis : all_axes(viewing.data.rank())) {
    const Index length = viewing.data.shape()[axis];
    if (length > 1)
      parts << QString("%1 = %2")
                   .arg(qs(axis_label(viewing.data, viewing.spec, axis).name))
                   .arg(position[axis] - viewing.spec.origin(axis, length));
  }
  return parts.join(", ");
}

std::optional<Finding> search(const Viewing& viewing, Finder::Target target, Index after,
                              const std::stop_token& stop) {
  const ViewSpec& spec = viewing.spec;
  const Array data = edited_array(viewing.data, spec, stop);
  std::optional<Index> flat;
  QString sentence = QObject::tr("The maximum, %2, is at %1.");
  if (target == Finder::Target::maximum) {
    flat = find_maximum(data);
  } else if (target == Finder::Target::nonFinite) {
    flat = find_non_finite(data, after);
    sentence = QObject::tr("The sample at %1 is %2.");
  } else if (const std::vector<Outlier> outliers = find_outliers(data, spec); !outliers.empty()) {
    const Index last = std::ranges::find(outliers, after, &Outlier::flat) - outliers.begin();
    const Outlier& next = outliers[last + 1 < std::ssize(outliers) ? last + 1 : 0];
    flat = next.flat;
    sentence = QObject::tr("The sample at %1 is %2, ") +
               (std::isinf(next.ratio)
                    ? QObject::tr("among zeros.")
                    : QObject::tr("%1 times the largest near it.").arg(qs(format_number(next.ratio, 3))));
  }
  if (!flat) return std::nullopt;
  const Shape position = shown_position(*flat, data.shape(), spec);
  const QString value =
      qs(data.is_complex() ? format_complex(data[*flat], 4) : format_number(data[*flat].real(), 6));
  return Finding{*flat, position, sentence.arg(placeOf(viewing, position), value),
                 target != Finder::Target::maximum && isEditableKspace(spec)};
}

}  // namespace

Finder::Finder(Workspace& workspace) : workspace_(workspace) {
  connect(&job_, &LatestJob::failed, &workspace.document(), &Document::reportFailure);
  connect(&workspace.document(), &Document::requestChanged, this, [this] {
    job_.cancel();
    workspace_.changeViewSettings([](ViewSettings& viewSettings) { viewSettings.finding.reset(); });
  });
}

void Finder::goTo(Target target) {
  const auto& last = workspace_.viewSettings().finding;
  job_.start([this, target, viewing = workspace_.state().viewing,
              after = last ? last->flat : -1](const LatestJob::Context& context) {
    context.deliver([this, target, finding = search(viewing, target, after, context.stop)] {
      if (finding) return show(*finding);
      const std::array nothing{tr("No value is finite."), tr("No sample towers over those near it."),
                               tr("No value is NaN or Inf.")};
      workspace_.changeViewSettings([](ViewSettings& viewSettings) { viewSettings.finding.reset(); });
      Q_EMIT workspace_.told(nothing.at(static_cast<std::size_t>(target)));
    });
  });
}

void Finder::show(const Finding& finding) {
  workspace_.changeContent([](Content& content) {
    content.playing.reset();
    if (content.domains == Domains::transformed) content.domains = Domains::both;
  });
  workspace_.changeView(
      [&](ViewSpec& spec) {
        spec.zero_filling = 1;
        for (std::size_t axis = 0; axis < spec.axes.size(); ++axis) {
          spec.axes[axis].position = finding.position[axis];
          if (reduces(spec.axes[axis].use)) spec.axes[axis].use = AxisUse::slider;
        }
      },
      Gesture::click);
  workspace_.changeViewSettings([&](ViewSettings& viewSettings) {
    viewSettings.finding = finding;
    const ViewSpec& spec = workspace_.view();
    for (const auto& [use, middle] : {std::pair(AxisUse::horizontal, &viewSettings.viewport.x),
                                      {AxisUse::vertical, &viewSettings.viewport.y}}) {
      const auto axis = spec.axis_used(use);
      if (!axis) continue;
      const double share = (finding.position[*axis] + 0.5) / workspace_.state().viewing.data.shape()[*axis];
      *middle = spec.axes[*axis].flipped ? 1 - share : share;
    }
  });
}

void Finder::eraseFinding() {
  const std::optional<Finding> finding = workspace_.viewSettings().finding;
  if (!finding || !finding->canBeErased || !isEditableKspace(workspace_.view())) return;
  const KspaceGrid grid{workspace_.state().viewing.data.shape(), workspace_.view().fourier_axes()};
  // The view may have been centred otherwise since the sample was found.
  const Shape position = shown_position(finding->flat, grid.shape, workspace_.view());
  const Edit edit{.kind = Edit::Kind::erase,
                  .amount = 0.25 / std::ranges::max(grid.shape),
                  .points = {frequencyAt(grid, {}, position)},
                  .within = membersAt(grid, position)};
  workspace_.changeEdits([&](std::vector<Edit>& edits) { edits.push_back(edit); }, Gesture::click);
  Q_EMIT workspace_.told(
      tr("Erased the one sample at %1. Export saves the edited data.").arg(qs(format_position(position))));
}

}  // namespace fftscope::ui
