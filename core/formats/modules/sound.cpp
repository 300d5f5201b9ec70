#include <fmt/ranges.h>
#include <sndfile.h>

#include "core/formats/file_remarks.hpp"
#include "core/formats/format_module.hpp"
#include "core/formats/wav_layout.hpp"

/// WAV and FLAC through libsndfile, with integers as they are stored.
namespace fftscope {
namespace {

using SoundFile = std::unique_ptr<SNDFILE, int (*)(SNDFILE*)>;

std::string stored_name(int encoding) {
  switch (encoding) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8: return "int8";
    case SF_FORMAT_PCM_24: return "int24";
    case SF_FORMAT_PCM_32: return "int32";
    case SF_FORMAT_FLOAT:
    case SF_FORMAT_DOUBLE: return "";
    default: return "int16";
  }
}

/// libsndfile reads what there is of a short WAV file, and says so only in its log.
void refuse_if_cut_short(const InputFile& file, SNDFILE* sound) {
  std::string log(16384, '\0');
  sf_command(sound, SFC_GET_LOG_INFO, log.data(), static_cast<int>(log.size()));
  for (const std::string& line : split(log, '\n')) {
    const std::vector<std::string> words = split(line, ' ');
    if (!line.starts_with("data : ") || line.find("(should be") == std::string::npos) continue;
    // A program that writes to a pipe cannot go back, and leaves the largest size that there is.
    if (const Index claimed = to_integer(words[2]).value_or(0); claimed > 0 && claimed < 0x7FFFF000)
      file.refuse_damaged(
          fmt::format("its samples need {} bytes, and the whole file has {}", claimed, file.size()));
  }
}

/// Which speaker each channel is for. Nothing if neither the file nor custom says.
std::optional<Attribute> channel_layout(SNDFILE* sound, int channels) {
  std::vector<int> speakers(channels);
  const bool is_stated = sf_command(sound, SFC_GET_CHANNEL_MAP_INFO, speakers.data(),
                                    channels * static_cast<int>(sizeof(int))) == SF_TRUE;
  if (sf_command(sound, SFC_WAVEX_GET_AMBISONIC, nullptr, 0) == SF_AMBISONIC_B_FORMAT)
    return Attribute{"channel layout", "ambisonic"};
  if (!is_stated && channels > 2) return std::nullopt;
  if (!is_stated)
    speakers = channels == 1 ? std::vector<int>{SF_CHANNEL_MAP_CENTER}
                             : std::vector<int>{SF_CHANNEL_MAP_LEFT, SF_CHANNEL_MAP_RIGHT};
  return Attribute{"channel layout", fmt::format("{}", fmt::join(speakers, " "))};
}

/// The same integer is 256 times as loud in 16 bits as in 24.
double full_scale(int encoding) {
  const std::string name = stored_name(encoding);
  return name.empty() ? 1 : std::exp2(*to_number(name.substr(3)) - 1);
}

template <class Real>
void read_channels(const InputFile& file, SNDFILE* sound, const SF_INFO& info, Real* values) {
  const Index frames_at_once = grain_for(info.channels);
  std::vector<double> frames(frames_at_once * info.channels);
  for (Index first = 0; first < info.frames; first += frames_at_once) {
    const Index count = std::min<Index>(frames_at_once, info.frames - first);
    if (sf_readf_double(sound, frames.data(), count) != count)
      file.refuse_damaged(fmt::format("it has fewer than the {} samples that its header gives", info.frames));
    for (Index channel = 0; channel < info.channels; ++channel) {
      for (Index i = 0; i < count; ++i)
        values[channel * info.frames + first + i] = static_cast<Real>(frames[i * info.channels + channel]);
    }
  }
}

Array read_sound(const InputFile& file, const Source& /*source*/) {
  SF_INFO info{};
  const SoundFile sound(sf_open(file.path().c_str(), SFM_READ, &info), sf_close);
  if (!sound) {
    const std::string complaint = sf_strerror(nullptr);
    if (complaint.find("nimplemented") != std::string::npos ||
        complaint.find("nsupported") != std::string::npos)
      file.refuse("has an encoding that libsndfile does not read: save it as PCM or float");
    file.refuse_damaged(complaint);
  }
  refuse_if_cut_short(file, sound.get());
  if (info.frames == SF_COUNT_MAX)
    file.refuse("does not say how many samples it has: encode it again to a file, and not to a pipe");
  sf_command(sound.get(), SFC_SET_NORM_DOUBLE, nullptr, SF_FALSE);
  const int encoding = info.format & SF_FORMAT_SUBMASK;
  const ElementType type = encoding == SF_FORMAT_PCM_32 || encoding == SF_FORMAT_DOUBLE ? float64 : float32;
  FileAxes axes{{info.frames, "t", AxisRole::time, 1.0 / info.samplerate, "s"}};
  if (info.channels > 1) axes.insert(axes.begin(), {info.channels, "", AxisRole::channel});
  require_memory(static_cast<double>(element_count(shape_of(axes)) * type.bytes()), "Reading " + file.name());
  ArrayBuilder values(shape_of(axes), type);
  type == float32 ? read_channels(file, sound.get(), info, values.data<float>())
                  : read_channels(file, sound.get(), info, values.data<double>());
  SF_FORMAT_INFO described_encoding{.format = encoding};
  sf_command(nullptr, SFC_GET_FORMAT_INFO, &described_encoding, sizeof described_encoding);
  Array result = described(std::move(values).finish({.stored_as = stored_name(encoding)}), axes,
                           {{"sample rate", std::to_string(info.samplerate)},
                            {"encoding", described_encoding.name != nullptr ? described_encoding.name : ""}});
  result = with_attribute(result, {"full scale", "", {full_scale(encoding)}});
  if (const auto layout = channel_layout(sound.get(), info.channels))
    result = with_attribute(result, *layout);
  return with_unread_bytes(result, file, bytes_beyond_wav(file));
}

}  // namespace
}  // namespace fftscope

extern "C" const fftscope::FormatModule fftscope_format{.read = fftscope::read_sound};
