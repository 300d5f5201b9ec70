#pragma once

#include "core/api/cpp_interface.hpp"

/// What a user's own test includes, to get a verdict on two buffers.
namespace fftscope {

using namespace api;

}  // namespace fftscope
