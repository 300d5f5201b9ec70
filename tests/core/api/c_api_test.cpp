#include "core/api/c/fftscope.h"
#include "tests/support/helpers.hpp"

namespace fftscope::test {
namespace {

class CInterface : public testing::Test {
 protected:
  void TearDown() override {
    fftscope_answer_free(answer);
    fftscope_request_free(request);
  }

  fftscope_error add(const fftscope_buffer& buffer) {
    return fftscope_add_buffer(request, FFTSCOPE_RESULT, "x", &buffer);
  }
  std::string text() { return fftscope_answer_text(answer = fftscope_compare(request)); }

  fftscope_request* request = fftscope_request_new();
  fftscope_answer* answer = nullptr;
  const std::array<std::int64_t, 2> shape{2, 3};
  const std::array<float, 6> values{1, 2, 3, 4, 5, 6};
};

TEST_F(CInterface, StridesMayRunInAnyOrderAndBackwards) {
  const std::array<std::int16_t, 7> reversed_columns{0, 6, 3, 5, 2, 4, 1};
  const std::array<std::int64_t, 2> strides{-2, -4};
  add({values.data(), "float32", 2, shape.data(), nullptr});
  add({&reversed_columns.back(), "int16", 2, shape.data(), strides.data()});
  EXPECT_THAT(text(), testing::StartsWith("Identical"));
  EXPECT_EQ(fftscope_answer_status(answer), FFTSCOPE_PASSED);
}

TEST_F(CInterface, TheFirstFailureComesOutAtTheEnd) {
  EXPECT_EQ(add({values.data(), "float128", 2, shape.data(), nullptr}), FFTSCOPE_UNKNOWN_NAME);
  EXPECT_EQ(fftscope_set_option(request, "norm", "sideways"), FFTSCOPE_BAD_INPUT);
  EXPECT_THAT(text(), HasSubstr("float128"));
  EXPECT_EQ(fftscope_answer_status(answer), FFTSCOPE_FAILED);
  EXPECT_THAT(fftscope_answer_json(answer), testing::StartsWith(R"({"error":)"));
}

TEST_F(CInterface, ImpossibleArgumentsAreErrors) {
  const std::array<std::int64_t, 2> negative{-2, 3};
  const std::array<std::int64_t, 2> huge{std::int64_t{1} << 40, std::int64_t{1} << 40};
  for (const fftscope_buffer& buffer :
       std::vector<fftscope_buffer>{{nullptr, "float32", 2, shape.data()},
                                    {values.data(), nullptr, 2, shape.data()},
                                    {values.data(), "float32", 2, nullptr},
                                    {values.data(), "float32", 17, shape.data()},
                                    {values.data(), "float32", 2, negative.data()},
                                    {values.data(), "float32", 2, huge.data()}})
    EXPECT_EQ(add(buffer), FFTSCOPE_BAD_INPUT);
  EXPECT_EQ(fftscope_add_buffer(request, FFTSCOPE_INPUT, "x", nullptr), FFTSCOPE_BAD_INPUT);
  EXPECT_EQ(fftscope_set_option(nullptr, "norm", "ortho"), FFTSCOPE_BAD_INPUT);
  EXPECT_EQ(fftscope_compare(nullptr), nullptr);
  EXPECT_EQ(fftscope_answer_html(nullptr), nullptr);
  EXPECT_EQ(fftscope_answer_save(nullptr, "x.h5"), FFTSCOPE_BAD_INPUT);
  EXPECT_EQ(fftscope_array_buffer(fftscope_load("no such file.npy")), nullptr);
  EXPECT_THAT(fftscope_last_error_text(), HasSubstr("no such file.npy"));
}

TEST_F(CInterface, ACancelledRequestSaysSo) {
  fftscope_add_source(request, FFTSCOPE_RESULT, "pattern:noise::shape=64x64");
  fftscope_add_source(request, FFTSCOPE_INPUT, "pattern:phantom::shape=64x64");
  fftscope_cancel(request);
  EXPECT_EQ(text(), "Cancelled.");
  EXPECT_EQ(fftscope_last_error(), FFTSCOPE_CANCELLED);
}

}  // namespace
}  // namespace fftscope::test
