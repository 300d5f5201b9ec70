#pragma once

#include <stdexcept>

namespace fftscope {

/// Every error that fftscope throws. The text is a finished sentence for the user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace fftscope
