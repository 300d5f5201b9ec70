#include "core/formats/load.hpp"
#include "tests/support/comparisons.hpp"

namespace fftscope::test {
namespace {

Array described_by(const ArrayMetadata& metadata) { return noise({4, 8, 8}).with_metadata(metadata); }

Verdict verdict_between(const ArrayMetadata& a, const ArrayMetadata& b) {
  return compared(described_by(a), described_by(b), nothing_stated).verdict();
}

constexpr Affine right_to_left{{{2, 0, 0, -7}, {0, 2, 0, 0}, {0, 0, 3, 0}}};
constexpr Affine left_to_right{{{-2, 0, 0, 7}, {0, 2, 0, 0}, {0, 0, 3, 0}}};

TEST(FileAttributes, ForbidAPassOnlyWhereBothFilesStateThemDifferently) {
  const auto spaced = [](double step, const char* unit) {
    return ArrayMetadata{.labels = {{}, {}, {"x", step, unit}}};
  };
  const std::vector<std::pair<ArrayMetadata, ArrayMetadata>> pairs{
      {{.attributes = {{"unit", "K"}}}, {.attributes = {{"unit", "degC"}}}},
      {{.attributes = {{"origin", "", {1, 2}}}}, {.attributes = {{"origin", "", {1, 2.01}}}}},
      {{.affine = right_to_left}, {.affine = left_to_right}},
      {spaced(0.5, "mm"), spaced(0.5, "µm")}};
  for (const auto& [a, b] : pairs) {
    EXPECT_EQ(verdict_between(a, b), Verdict::inconclusive);
    EXPECT_EQ(verdict_between(b, a), Verdict::inconclusive);
    EXPECT_EQ(verdict_between(a, a), Verdict::identical);
    EXPECT_EQ(verdict_between(a, {}), Verdict::identical);
  }
  EXPECT_EQ(verdict_between(spaced(0.1F, "mm"), spaced(100, "µm")), Verdict::identical);
}

TEST(FileAttributes, SurviveSavingUnlessOnlyTheValuesAreAskedFor) {
  const TempFolder folder;
  const ArrayMetadata metadata{
      .affine = left_to_right, .attributes = {{"unit", "K", {1, 2}}}, .left_out = {"A slice is missing."}};
  save_array(folder.path("a.h5"), described_by(metadata));
  const Array loaded = load_array(folder.path("a.h5"));
  EXPECT_EQ(loaded.metadata().affine, left_to_right);
  EXPECT_THAT(loaded.metadata().attributes, testing::Contains(metadata.attributes.front()));
  EXPECT_THAT(compared(loaded, described_by({})).all_left_out(), testing::Contains("A slice is missing."));
  EXPECT_EQ(
      compared(load_array(folder.path("a.h5") + "::only=values"), described_by({.affine = right_to_left}))
          .verdict(),
      Verdict::identical);
}

}  // namespace
}  // namespace fftscope::test
