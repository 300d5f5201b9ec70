// Built into its own module, so that only those who ask for OpenCV wait for it to load.

#include <fmt/format.h>

#include <opencv2/core.hpp>

#include "core/array/error.hpp"
#include "core/array/rearrange.hpp"
#include "core/engine/host_engine.hpp"

namespace fftscope {
namespace {

/// cv::dft along the rows of a complex array's last axis.
Array dft_rows(const Array& array, Direction direction) {
  const Index length = array.shape().back();
  const int type = array.type() == complex64 ? CV_32FC2 : CV_64FC2;
  const Index row_bytes = length * array.type().bytes();
  ArrayBuilder result(array.shape(), array.type());
  parallel_for(array.size() / length, 4 * grain_for(length), [&](Index begin, Index end) {
    const cv::Size size(static_cast<int>(length), static_cast<int>(end - begin));
    const cv::Mat in(size, type, array.storage().get() + begin * row_bytes);
    cv::Mat out(size, type, result.data() + begin * row_bytes);
    cv::dft(in, out, cv::DFT_ROWS | (direction == Direction::inverse ? cv::DFT_INVERSE : 0));
  });
  return std::move(result).finish();
}

/// cv::dft has no 3-D or half-spectrum form, so every transform is complex and goes one axis at a time.
class OpenCvEngine final : public HostEngine {
 public:
  OpenCvEngine() : HostEngine(Arithmetic::as_asked) {}

  [[nodiscard]] std::string label() const override { return "OpenCV " + cv::getVersionString(); }
  [[nodiscard]] Provenance provenance() const override {
    return {{"device", cpu_name()}, {"library", label()}};
  }
  void forget_plans() override {}

  void plan(const PlanKey& key) override {
    // Each prime factor p costs about p operations for every element.
    double operations = 0;
    for (const Index length : key.sizes) {
      for (const Index factor : prime_factors(length)) operations += factor;
    }
    operations *= key.batch * element_count(key.sizes);
    if (operations > 1e10) {
      throw Unsupported(
          fmt::format("OpenCV would take minutes for {}: its time grows with the largest prime factor, here "
                      "{}. Use fftw.",
                      format_shape(key.sizes), largest_prime_factor(key.sizes)));
    }
  }

 protected:
  void transform_memory(const PlanKey& key, std::byte* input, std::byte* output) override {
    plan(key);
    const Layout in = key.input();
    Shape stored = in.shape();
    stored.back() = in.pitch;
    const Array borrowed(stored, in.type, Storage(Storage(), input));
    Array data =
        converted(cropped(borrowed, Shape(stored.size(), 0), in.shape()), {key.precision, Field::complex});

    const Axes axes = last_axes(data.rank(), data.rank() - 1);
    if (key.transform == Transform::c2r) data = full_spectrum(data, axes, key.sizes.back());
    for (const int axis : axes) {
      const Axes order = order_with_last(data.rank(), {axis});
      data = transposed(dft_rows(transposed(data, order), key.direction), inverse_order(order));
    }

    const Layout out = key.output();
    with_element_type(out.type, [&]<class T>(T) {
      for (Index row = 0; row < out.rows(); ++row) {
        T* values = reinterpret_cast<T*>(output) + row * out.pitch;
        for (Index x = 0; x < out.sizes.back(); ++x)
          values[x] = element_cast<T>(data[row * key.sizes.back() + x]);
      }
    });
  }
};

}  // namespace

extern "C" Engine* fftscope_new_opencv_engine() { return new OpenCvEngine; }

}  // namespace fftscope
