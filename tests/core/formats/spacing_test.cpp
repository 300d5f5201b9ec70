#include "tests/support/comparisons.hpp"
#include "tests/support/files.hpp"

namespace fftscope::test {
namespace {

Array measured_volume() {
  return described(noise({4, 6, 10}, float32), {{4, "z", AxisRole::slice, 2, "mm"},
                                                {6, "y", AxisRole::none, 0.5, "mm"},
                                                {10, "x", AxisRole::none, 0.25, "mm"}});
}

TEST_F(Files, SpacingSurvivesTransformsCapturesAndConversion) {
  const Array spectrum = result_of({.operation = Operation::fft}, measured_volume());
  EXPECT_THAT(
      spectrum.metadata().labels,
      ElementsAre(AxisLabel{"z", 2, "mm"}, AxisLabel{"ky", 1 / 3.0, "1/mm"}, AxisLabel{"kx", 0.4, "1/mm"}));
  EXPECT_EQ(result_of({.operation = Operation::ifft}, spectrum).metadata().labels,
            measured_volume().metadata().labels);
  for (const char* name : {"a.h5", "a.tif"}) {
    save_array(folder.path(name), spectrum);
    EXPECT_EQ(loaded(name).metadata().labels, spectrum.metadata().labels) << name;
  }
  save_array(folder.path("a.mrc"), measured_volume());
  EXPECT_THAT(spacings_of(loaded("a.mrc")), ElementsAre(2e7, 5e6, 2.5e6));
  write_capture(folder.path("c.h5"),
                capture_of(comparison_of({{}, {measured_volume()}, {"fftw", "reference"}})));
  EXPECT_EQ(read_capture(folder.path("c.h5")).runs.at(0).stages.at(Stage::output).values.metadata().labels,
            measured_volume().metadata().labels);
}

}  // namespace
}  // namespace fftscope::test
