#include "core/engine/remote/message.hpp"
#include "core/engine/remote/name_ranges.hpp"
#include "tests/support/helpers.hpp"

namespace fftscope::test {
namespace {

remote::Message message_in(std::string_view stream) {
  return remote::read_message([&](std::span<std::byte> target) {
    if (target.size() > stream.size()) throw Error("The stream has ended.");
    stream.remove_prefix(stream.copy(reinterpret_cast<char*>(target.data()), target.size()));
  });
}

TEST(Messages, AnyChangedByteIsNoticed) {
  const Array array = noise({3});
  const std::string stream =
      remote::message_head({remote::Topic::array, 7, {{"a", 1}}, remote::ArrayKey::of(array)}) +
      std::string(reinterpret_cast<const char*>(array.bytes().data()), array.bytes().size());
  EXPECT_TRUE(same_bits(array, Array(array.shape(), array.type(), message_in(stream).bytes)));
  for (std::size_t at = 0; at < stream.size(); ++at) {
    std::string changed = stream;
    changed[at] ^= 0x40;
    EXPECT_THROW(message_in(changed), remote::ProtocolError) << at;
  }
}

TEST(Messages, ALengthIsCheckedBeforeItIsAllocated) {
  EXPECT_THAT(error_of([] { message_in(remote::message_head({.key = {.bytes = std::uint64_t{1} << 60}})); }),
              HasSubstr("impossibly long"));
}

TEST(Messages, NoFractionCanOverflowAWholeNumber) {
  for (const double bytes : {1e102, -2.5})
    EXPECT_THROW(message_in(remote::message_head({.body = {{"bytes", bytes}}})), remote::ProtocolError);
}

TEST(NameRanges, ExpandAndJoinAsSlurmWritesThem) {
  const std::vector<std::string> names = expand_list("fftw,n[08-10,12]/cuda:0");
  EXPECT_THAT(names, ElementsAre("fftw", "n08/cuda:0", "n09/cuda:0", "n10/cuda:0", "n12/cuda:0"));
  EXPECT_EQ(with_ranges(names), "fftw,n[08-10,12]/cuda:0");
  EXPECT_THAT(expand_ranges("cuda:0@/opt/[1]/libcufft.so"), ElementsAre("cuda:0@/opt/[1]/libcufft.so"));
  for (const char* text : {"n[5-1]", "n[1-99999]", "n[a-b]", "n[]"})
    EXPECT_THROW(expand_ranges(text), InputError) << text;
}

}  // namespace
}  // namespace fftscope::test
