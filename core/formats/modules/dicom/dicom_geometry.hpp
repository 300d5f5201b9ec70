#pragma once

#include "core/formats/modules/dicom/dicom_stack.hpp"

namespace fftscope {

/// Gives the stack's values their affine, and as attributes whatever of their geometry no affine can tell.
Array with_geometry(const Array& values, const DicomStack& stack, const std::string& name);

}  // namespace fftscope
