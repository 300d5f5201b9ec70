#pragma once

#include "core/compare/array_request.hpp"

namespace fftscope {

/// We sort the frames of a DICOM file into volumes, where other readers, such as pydicom, leave them as they
/// are stored. This is the request as those would read it; nothing if that makes no difference.
std::optional<ArrayRequest> with_stored_frames(ArrayRequest request);

}  // namespace fftscope
