#include <climits>
#include <opencv2/core/utils/logger.hpp>
#include <opencv2/imgcodecs.hpp>

#include "core/array/error.hpp"
#include "core/formats/image.hpp"

namespace fftscope {
namespace {

Array planes_of(const cv::Mat& image) {
  const int channels = image.channels();
  const Index pixels = Index{image.rows} * image.cols;
  Shape shape{image.rows, image.cols};
  ArrayMetadata metadata;
  if (channels > 1) {
    shape.insert(shape.begin(), channels);
    metadata.roles = {channels >= 3 ? AxisRole::colour : AxisRole::channel, AxisRole::none, AxisRole::none};
  }
  if (image.depth() == CV_8U || image.depth() == CV_16U)
    metadata.stored_as = image.depth() == CV_8U ? "uint8" : "uint16";
  ArrayBuilder result(shape, float32);
  for (int channel = 0; channel < channels; ++channel) {
    cv::Mat plane;
    cv::extractChannel(image, plane, channels >= 3 && channel < 3 ? 2 - channel : channel);
    plane.convertTo(cv::Mat(image.size(), CV_32F, result.data<float>() + channel * pixels), CV_32F);
  }
  return std::move(result).finish(metadata);
}

Array decode_image(std::span<const std::byte> bytes) {
  if (bytes.size() > INT_MAX) throw InputError("OpenCV reads no image above 2 GiB: save it as TIFF.");
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  try {
    const cv::Mat image = cv::imdecode(
        cv::_InputArray(reinterpret_cast<const uchar*>(bytes.data()), static_cast<int>(bytes.size())),
        cv::IMREAD_UNCHANGED);
    return image.empty() ? Array() : planes_of(image);
  } catch (const cv::Exception& error) {
    if (error.code == cv::Error::StsNoMem)
      throw OutOfMemory("The image does not fit in memory: " + error.err + ".");
    if (error.err.find("CV_IO_MAX_IMAGE") != std::string::npos)
      throw InputError("OpenCV reads no image above 2³⁰ pixels or 2²⁰ a side: save it as TIFF.");
    throw InputError("OpenCV refuses this image (" + error.err + "): save it as TIFF.");
  }
}

}  // namespace
}  // namespace fftscope

extern "C" const fftscope::ImageCodecs fftscope_image_codecs{fftscope::decode_image};
