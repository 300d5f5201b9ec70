#pragma once

#include "ui/model/workspace.hpp"

/// Changes to the view that menus and widgets share, and the reasons why they may not be possible.
namespace fftscope::ui {

/// Says that the array is an image, or k-space. k-space is then shown beside its image.
void setDomain(Workspace& workspace, Domain domain);
/// Says what an axis counts. Coils are then combined, and colours shown in colour.
void setRole(Workspace& workspace, int axis, AxisRole role);
/// Why the transformed axes cannot be changed; empty if they can.
QString obstacleToTransforming(const ViewSpec& spec);

/// Whether an axis is known to count coils or colours. `toggleCombining` needs one.
bool canCombine(const Workspace& workspace);
void toggleCombining(Workspace& workspace);

bool showsKspace(const Workspace& workspace);
void toggleKspace(Workspace& workspace);

/// Why a component cannot be shown; empty if it can.
QString obstacleToComponent(const Scene& scene, Component component);

/// Where k-space is shown beside an image, these two concern only k-space, and otherwise every picture. If no
/// picture can have a log scale, `hasLogScale` is empty and `toggleLogScale` must not be called.
std::optional<bool> hasLogScale(const Workspace& workspace);
void toggleLogScale(Workspace& workspace);

}  // namespace fftscope::ui
