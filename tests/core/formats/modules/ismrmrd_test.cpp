#include <ismrmrd/dataset.h>
#include <ismrmrd/xml.h>

#include <sstream>

#include "core/run/steps/sample_positions.hpp"
#include "tests/support/files.hpp"
#include "tests/support/steps.hpp"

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
  EXPECT_EQ(loaded("radial.h5").shape(), (Shape{2, 2, 6, 4}));
  EXPECT_THAT(loaded("radial.h5").metadata().warnings,
              ElementsAre(HasSubstr("does not store its trajectory")));
}

/// Two slices of `samples`, in reverse order, with a discarded sample in front and a density weight for each.
void write_spokes(const std::string& path, const Array& samples, const Array& trajectory,
                  double units_per_cycle) {
  ISMRMRD::IsmrmrdHeader header{};
  ISMRMRD::Encoding& encoding = header.encoding.emplace_back();
  encoding.encodedSpace = {{32, 16, 1}, {400, 200, 5}};
  encoding.reconSpace = {{16, 16, 1}, {200, 200, 5}};
  encoding.trajectory = ISMRMRD::TrajectoryType::RADIAL;
  std::ostringstream xml;
  ISMRMRD::serialize(header, xml);
  ISMRMRD::Dataset dataset(path.c_str(), "dataset");
  dataset.writeHeader(xml.str());
  for (int number = 10; number-- > 0;) {
    ISMRMRD::Acquisition spoke(33, 3, 3);
    spoke.idx().slice = number % 2;
    spoke.idx().kspace_encode_step_1 = number / 2;
    spoke.discard_pre() = 1;
    for (int i = 0; i < 32; ++i) {
      for (int coil = 0; coil < 3; ++coil)
        spoke.data(i + 1, coil) = samples[ravel({number % 2, coil, number / 2, i}, samples.shape())];
      for (int k = 0; k < 3; ++k)
        spoke.traj(k, i + 1) =
            k == 2 ? 7 : trajectory[ravel({number / 2, i, k}, trajectory.shape())].real() * units_per_cycle;
    }
    dataset.appendAcquisition(spoke);
  }
}

TEST_F(Files, IsmrmrdSpokesBringTheirTrajectoryInEitherUnit) {
  const Array samples = noise({2, 3, 5, 32});
  const Array expected = result_of_steps({"gridding radial:5 16x16"}, samples);
  for (const double units_per_cycle : {1.0, 1.0 / 16}) {
    std::filesystem::remove(folder.path("spokes.h5"));
    write_spokes(folder.path("spokes.h5"), samples, radial_trajectory(5, {16, 16}), units_per_cycle);
    const Array read = loaded("spokes.h5");
    EXPECT_TRUE(same_bits(read, samples));
    EXPECT_EQ(loaded("spokes.h5::trajectory").shape(), (Shape{2, 5, 32, 3}));
    EXPECT_LT(relative_error(expected, result_of_steps({"gridding"}, read)), 1e-6);
  }
}

/// One coil's samples.
struct ScanLine {
  std::uint16_t ky = 0;
  std::vector<float> samples;
  std::uint16_t center_sample = 2;
  std::uint16_t discard_pre = 0;
  std::uint16_t discard_post = 0;
  int flag = ISMRMRD::ISMRMRD_ACQ_FIRST_IN_SLICE;
};

class IsmrmrdLines : public Files {
 protected:
  /// Into a matrix of two lines of four samples.
  Array read(const std::vector<ScanLine>& lines, const std::string& calibration = "separate",
             const std::string& name = "a.h5") const {
    ISMRMRD::IsmrmrdHeader header{};
    ISMRMRD::Encoding& encoding = header.encoding.emplace_back();
    encoding.encodedSpace = encoding.reconSpace = {{4, 2, 1}, {200, 100, 5}};
    encoding.encodingLimits.kspace_encoding_step_1 = ISMRMRD::Limit(0, 1, 1);
    encoding.trajectory = ISMRMRD::TrajectoryType::CARTESIAN;
    encoding.parallelImaging = ISMRMRD::ParallelImaging{{2, 1}, calibration};
    std::ostringstream xml;
    ISMRMRD::serialize(header, xml);
    std::filesystem::remove(folder.path(name));
    {
      ISMRMRD::Dataset dataset(folder.path(name).c_str(), "dataset");
      dataset.writeHeader(xml.str());
      for (const ScanLine& line : lines) {
        ISMRMRD::Acquisition acquisition(line.samples.size(), 1);
        acquisition.idx().kspace_encode_step_1 = line.ky;
        acquisition.center_sample() = line.center_sample;
        acquisition.discard_pre() = line.discard_pre;
        acquisition.discard_post() = line.discard_post;
        acquisition.setFlag(line.flag);
        std::ranges::copy(line.samples, acquisition.data_begin());
        dataset.appendAcquisition(acquisition);
      }
    }
    return loaded(name);
  }
};

TEST_F(IsmrmrdLines, LoseWhatTheyDiscardAndEachHasItsOwnCentre) {
  EXPECT_THAT(values_of(read({{0, {77, 77, 1, 2, 3, 4, 77}, 4, 2, 1}, {1, {6, 7, 8}, 1}})),
              ElementsAre(1.0, 2.0, 3.0, 4.0, 0.0, 6.0, 7.0, 8.0));
  EXPECT_THAT(error_of([&] { read({{0, {1, 2, 3, 4}, 2, 3, 3}}); }), HasSubstr("damaged"));
}

TEST_F(IsmrmrdLines, WidenTheMatrixToKeepZeroFrequencyInItsMiddle) {
  const Array kspace = read({{1, {1, 9, 2, 3}, 1}});
  EXPECT_EQ(kspace.shape(), (Shape{1, 2, 6}));
  EXPECT_EQ(kspace[ravel({0, 1, 3}, kspace.shape())], 9.0);
  EXPECT_TRUE(kspace.metadata().centered);
}

TEST_F(IsmrmrdLines, OfASeparateCalibrationFillNoGapButMustAgree) {
  const auto lines = [](float sample) {
    return std::vector<ScanLine>{
        {.ky = 0, .samples = {5, 5, sample, 5}, .flag = ISMRMRD::ISMRMRD_ACQ_IS_PARALLEL_CALIBRATION},
        {1, {1, 2, 3, 4}}};
  };
  EXPECT_THAT(values_of(read(lines(6), "embedded")), ElementsAre(5.0, 5.0, 6.0, 5.0, 1.0, 2.0, 3.0, 4.0));
  EXPECT_THAT(values_of(read(lines(6))), ElementsAre(0.0, 0.0, 0.0, 0.0, 1.0, 2.0, 3.0, 4.0));
  read(lines(7), "separate", "b.h5");
  EXPECT_EQ(objections("a.h5", "a.h5"), "");
  EXPECT_THAT(objections("a.h5", "b.h5"), HasSubstr("calibration scans"));
}

TEST_F(IsmrmrdLines, ThatReplaceAnotherAreMissed) {
  EXPECT_THAT(read({{1, {1, 2, 3, 4}}, {1, {5, 6, 7, 8}}}).metadata().left_out,
              ElementsAre(HasSubstr("1 line replaced")));
}

}  // namespace
}  // namespace fftscope::test
