#include <sndfile.h>

#include "tests/support/files.hpp"

namespace fftscope::test {
namespace {

TEST_F(Files, SoundIsChannelsBySamplesAsStored) {
  constexpr Index length = 5000;
  const Array channels = mapped(noise({2, length}, float32), [](Complex value, Index /*i*/) {
    return static_cast<double>(std::lround(3000 * value.real()));
  });
  const Array frames = transposed(channels, {1, 0});
  for (const int format : {SF_FORMAT_WAV | SF_FORMAT_PCM_16, SF_FORMAT_WAV | SF_FORMAT_PCM_24 | SF_ENDIAN_BIG,
                           SF_FORMAT_WAV | SF_FORMAT_FLOAT, SF_FORMAT_FLAC | SF_FORMAT_PCM_16}) {
    SF_INFO info{.samplerate = 8000, .channels = 2, .format = format};
    SNDFILE* sound = sf_open(folder.path("a.snd").c_str(), SFM_WRITE, &info);
    sf_command(sound, SFC_SET_NORM_FLOAT, nullptr, SF_FALSE);
    sf_writef_float(sound, frames.values<float>().data(), length);
    sf_close(sound);
    EXPECT_TRUE(same_bits(loaded("a.snd"), channels)) << format;
    EXPECT_EQ(result_of({.operation = Operation::fft}, loaded("a.snd")).metadata().label(1),
              (AxisLabel{"f", 1.6, "Hz"}));
    expect_cuts_are_refused("a.snd");
  }
}

}  // namespace
}  // namespace fftscope::test
