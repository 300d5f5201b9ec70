// The command line, C and C++ give one answer. The window's and Python's tests hold theirs against it too.
#include "core/api/c/fftscope.h"
#include "tests/app/command_line.hpp"
#include "tests/support/drawn_pairs.hpp"

namespace fftscope::test {
namespace {

using Doors = CommandLine;

std::string json_from_c(const DrawnPair& pair) {
  const std::unique_ptr<fftscope_request, void (*)(fftscope_request*)> request(fftscope_request_new(),
                                                                               fftscope_request_free);
  for (const auto& [role, values] :
       {std::pair(FFTSCOPE_RESULT, pair.a), {FFTSCOPE_RESULT, pair.b}, {FFTSCOPE_INPUT, pair.input}}) {
    const std::string type(values.type().name());
    const fftscope_buffer buffer{values.bytes().data(), type.c_str(), values.rank(), values.shape().data(),
                                 nullptr};
    if (!values.empty()) fftscope_add_buffer(request.get(), role, "x.npy", &buffer);
  }
  const std::unique_ptr<fftscope_answer, void (*)(fftscope_answer*)> answer(fftscope_compare(request.get()),
                                                                            fftscope_answer_free);
  return fftscope_answer_json(answer.get());
}

/// All but the names of the sources.
nlohmann::json essence_of(const std::string& text) {
  nlohmann::json json = nlohmann::json::parse(text);
  json.erase("engines");
  json.erase("stages");
  return json;
}

TEST_F(Doors, GiveOneAnswer) {
  Dice dice(5);
  for (int trial = 0; trial < 60; ++trial) {
    const DrawnPair pair = draw_pair(dice);
    SCOPED_TRACE(pair.description);
    save("a.npy", pair.a);
    save("b.npy", pair.b);
    if (!pair.input.empty()) save("x.npy", pair.input);
    const nlohmann::json printed = essence_of(
        cli(pair.input.empty() ? "compare a.npy b.npy --json" : "compare a.npy b.npy --input x.npy --json")
            .out);
    ASSERT_TRUE(printed.contains("verdict"));
    EXPECT_EQ(essence_of(json_from_c(pair)), printed);
    EXPECT_EQ(
        essence_of(api::compare(for_users(pair.a), for_users(pair.b), {}, {for_users(pair.input)}).json),
        printed);
  }
}

TEST_F(Doors, ASavedExperimentThatNamesOnlyAKernelLeavesTheModeOpen) {
  const Array input = noise({12, 20});
  save("x.npy", input);
  save("a.npy", computed({.kernel = "box:3", .mode = Mode::same}, {input}));
  EXPECT_THAT(cli(R"(compare a.npy --input x.npy --experiment '{"kernel": "box:3"}')").out,
              testing::AllOf(testing::StartsWith("Rounding"), HasSubstr("--mode same")));
}

TEST_F(Doors, TakeStandardInputWithItems) {
  save("a.npy", noise({4, 6}, float32));
  EXPECT_THAT(cli("info -::complex --json <a.npy").json()["shape"], ElementsAre(4, 3));
}

}  // namespace
}  // namespace fftscope::test
