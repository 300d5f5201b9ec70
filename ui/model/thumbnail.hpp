#pragma once

#include <QImage>

#include "core/array/array.hpp"

namespace fftscope::ui {

/// A small square picture of an array. It reads only the samples that it shows, so it is quick at any size.
QImage thumbnailOf(const Array& values);

}  // namespace fftscope::ui
