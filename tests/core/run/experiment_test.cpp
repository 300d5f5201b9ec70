#include "core/array/statistics.hpp"
#include "core/run/kernels.hpp"
#include "tests/support/helpers.hpp"

namespace fftscope::test {
namespace {

TEST(Experiments, RoundTripThroughJson) {
  const Experiment experiment{"in \"é\".npy",
                              Operation::ifft,
                              "box:3",
                              Domain::frequency,
                              Mode::valid,
                              {2, 0},
                              true,
                              Precision::f64,
                              Transform::c2r,
                              Placement::in_place,
                              9,
                              {4, 5},
                              {{Edit::Kind::erase, 0.1, 0.2, 1, {{0.25, -0.5}}, 77}},
                              Symmetry::free,
                              3};
  EXPECT_EQ(experiment_from_json(experiment_to_json(experiment)), experiment);
  EXPECT_THAT(error_of([] { experiment_from_json(R"({"kernal": "box"})"); }),
              HasSubstr("unknown key, 'kernal'"));
  EXPECT_THAT(error_of([] { experiment_from_json(R"({"length": 2.5})"); }), HasSubstr("whole number"));
}

TEST(Kernels, HaveTheirDocumentedSizesAndSums) {
  EXPECT_EQ(NamedKernel::parse("gaussian:2.1")->samples(2).shape(), (Shape{19, 19}));
  for (const char* name : {"gaussian", "BOX:4", "disk:3", "motion:15,30", "delta", "sharpen:2"})
    EXPECT_NEAR(sum_of(NamedKernel::parse(name)->samples(2)).real(), 1, 1e-12) << name;
  EXPECT_THAT(values_of(NamedKernel::parse("laplacian")->samples(1)), ElementsAre(1.0, -2.0, 1.0));
  EXPECT_THAT(error_of([] { NamedKernel::parse("gaussian:1,5"); }), HasSubstr("as in gaussian:2"));
}

TEST(Edits, KeepRealDataRealUnlessToldNotTo) {
  const Array image = noise({12, 10}, float64);
  for (const Edit& edit : {Edit{.kind = Edit::Kind::spike, .amount = 1, .points = {{0.25, 0.1}}},
                           Edit{.kind = Edit::Kind::erase, .amount = 0.15, .points = {{0.25, -0.4}}},
                           Edit{.kind = Edit::Kind::noise, .amount = 1},
                           Edit{.kind = Edit::Kind::partial_fourier, .amount = 0.6}}) {
    Experiment experiment{.operation = Operation::roundtrip, .edits = {edit}};
    const Array real = computed(experiment, {image});
    EXPECT_GT(relative_error(image, real), 0.05);
    experiment.transform = Transform::c2c;
    EXPECT_LT(relative_error(computed(experiment, {image}), real), 1e-12) << name_of(edit.kind);
    experiment.symmetry = Symmetry::free;
    EXPECT_GT(relative_error(computed(experiment, {image}), real), 0.01) << name_of(edit.kind);
  }
}

TEST(Edits, UndersamplingFoldsTheImage) {
  const Array image = noise({8, 6}, float64);
  const Array other_half = rolled(image, {4, 0});
  const Array folded =
      computed({.operation = Operation::roundtrip, .edits = {{.kind = Edit::Kind::undersample, .amount = 2}}},
               {image});
  EXPECT_LT(relative_error(
                mapped(image, [&](Complex value, Index i) { return (value + other_half[i]) / 2.0; }), folded),
            1e-12);
}

}  // namespace
}  // namespace fftscope::test
