#include <ismrmrd/dataset.h>
#include <ismrmrd/xml.h>

#include <sstream>

#include "tests/support/files.hpp"

namespace fftscope::test {
namespace {

/// Two repetitions of two coils, after a noise scan. Of eight lines, partial Fourier takes the last six, and
/// counts them from zero.
void write_scan(const std::string& path, ISMRMRD::TrajectoryType trajectory, const Array& kspace) {
  ISMRMRD::IsmrmrdHeader header{};
  ISMRMRD::Encoding& encoding = header.encoding.emplace_back();
  encoding.encodedSpace = encoding.reconSpace = {{4, 8, 1}, {200, 100, 5}};
  encoding.encodingLimits.kspace_encoding_step_1 = ISMRMRD::Limit(0, 5, 2);
  encoding.trajectory = trajectory;
  std::ostringstream xml;
  ISMRMRD::serialize(header, xml);
  ISMRMRD::Dataset dataset(path.c_str(), "dataset");
  dataset.writeHeader(xml.str());
  ISMRMRD::Acquisition noise_scan(16, 2);
  noise_scan.setFlag(ISMRMRD::ISMRMRD_ACQ_IS_NOISE_MEASUREMENT);
  dataset.appendAcquisition(noise_scan);
  for (int number = 0; number < 12; ++number) {
    ISMRMRD::Acquisition line(4, 2);
    line.idx().repetition = number % 2;
    line.idx().kspace_encode_step_1 = number / 2;
    for (int i = 0; i < 8; ++i)
      line.data(i % 4, i / 4) = kspace[ravel({number % 2, i / 4, 2 + number / 2, i % 4}, kspace.shape())];
    dataset.appendAcquisition(line);
  }
}

TEST_F(Files, IsmrmrdLinesAreSortedByTheirCounters) {
  const Array kspace =
      mapped(noise({2, 2, 8, 4}), [](Complex value, Index i) { return i / 4 % 8 < 2 ? 0 : value; });
  write_scan(folder.path("scan.h5"), ISMRMRD::TrajectoryType::CARTESIAN, kspace);
  const std::string before = folder.read("scan.h5");
  const Array read = loaded("scan.h5");
  EXPECT_TRUE(same_bits(read, kspace));
  EXPECT_EQ(read.metadata().label(0).name, "repetition");
  EXPECT_EQ(read.metadata().role(1), AxisRole::coil);
  EXPECT_THAT(spacings_of(result_of({.operation = Operation::ifft, .centered = true}, read)),
              ElementsAre(0, 0, 12.5, 50));
  EXPECT_EQ(folder.read("scan.h5"), before);
  write_scan(folder.path("radial.h5"), ISMRMRD::TrajectoryType::RADIAL, kspace);
  EXPECT_THAT(refusal("radial.h5"), HasSubstr("not Cartesian"));
}

}  // namespace
}  // namespace fftscope::test
