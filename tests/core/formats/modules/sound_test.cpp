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

TEST_F(Files, SoundsDifferInRateLayoutAndScale) {
  const auto write = [&](const char* name, int format, int rate, std::vector<int> speakers = {}) {
    SF_INFO info{.samplerate = rate, .channels = 2, .format = format};
    SNDFILE* sound = sf_open(folder.path(name).c_str(), SFM_WRITE, &info);
    if (!speakers.empty()) sf_command(sound, SFC_SET_CHANNEL_MAP_INFO, speakers.data(), 2 * sizeof(int));
    sf_writef_float(sound, std::vector<float>(8).data(), 4);
    sf_close(sound);
    return name;
  };
  constexpr int extensible = SF_FORMAT_WAVEX | SF_FORMAT_PCM_16;
  write("a.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_16, 8000);
  EXPECT_EQ(objections("a.wav", write("b.flac", SF_FORMAT_FLAC | SF_FORMAT_PCM_16, 8000)), "");
  EXPECT_EQ(objections("a.wav", write("b.wav", extensible, 8000)), "");
  EXPECT_THAT(objections("a.wav", write("b.wav", extensible, 8001)), HasSubstr("their sample rate"));
  EXPECT_THAT(
      objections("a.wav", write("b.wav", extensible, 8000, {SF_CHANNEL_MAP_CENTER, SF_CHANNEL_MAP_LFE})),
      HasSubstr("their channel layout"));
  EXPECT_THAT(objections("a.wav", write("b.wav", SF_FORMAT_WAV | SF_FORMAT_PCM_24, 8000)),
              HasSubstr("their full scale"));
  folder.write("b.wav", folder.read("a.wav") + std::string(40, '\1'));
  EXPECT_THAT(objections("a.wav", "b.wav"), HasSubstr("40 bytes beyond"));
}

}  // namespace
}  // namespace fftscope::test
