#include "core/view/scattered_samples.hpp"

#include "core/run/steps/form.hpp"
#include "core/run/steps/sample_positions.hpp"

namespace fftscope {

Array scattered_samples(const Array& samples) {
  const SamplePositions positions(*samples.metadata().trajectory, "The trajectory");
  const Shape picture = positions.picture_shape();
  const Index width = picture.back();
  const Index height = picture.size() > 1 ? picture.rbegin()[1] : 1;
  const Array outline = Form{samples}.with_other_axes({height, width}, Domain::frequency).outline;
  const Index count = element_count(positions.sizes());
  const Index members = samples.size() / count;
  const Index per_frame = members / element_count(positions.frames());
  const auto bin_of = [&](Index sample, int coordinate, Index length) {
    return std::clamp<Index>(std::llround(positions.at(sample, coordinate)) + length / 2, 0, length - 1);
  };
  ArrayBuilder result(outline.shape(), complex64);
  parallel_for(members, 1, [&](Index member, Index /*end*/) {
    auto* bins = result.data<std::complex<float>>() + member * height * width;
    std::fill_n(bins, height * width, 0);
    for (Index i = 0; i < count; ++i) {
      const Index sample = member / per_frame * count + i;
      std::complex<float>& bin = bins[bin_of(sample, 1, height) * width + bin_of(sample, 0, width)];
      if (const Complex value = samples[member * count + i]; !(modulus(value) <= modulus(bin)))
        bin = element_cast<std::complex<float>>(value);
    }
  });
  ArrayMetadata metadata = outline.metadata();
  metadata.centered = true;
  return std::move(result).finish(metadata);
}

}  // namespace fftscope
