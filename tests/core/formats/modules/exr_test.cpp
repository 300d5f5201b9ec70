#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfOutputFile.h>

#include "tests/support/files.hpp"

namespace fftscope::test {
namespace {

TEST_F(Files, ExrHasAnyChannelsWithRedFirst) {
  const auto write = [&](const std::vector<std::string>& names, const Array& values, int left = -3) {
    const Imath::Box2i window({left, 5}, {left + 29, 24});
    Imf::Header header(window, window);
    Imf::FrameBuffer buffer;
    for (std::size_t i = 0; i < names.size(); ++i) {
      header.channels().insert(names[i], Imf::Channel(Imf::FLOAT));
      buffer.insert(names[i], Imf::Slice::Make(Imf::FLOAT, &values.values<float>()[600 * i], window));
    }
    Imf::OutputFile file(folder.path("a.exr").c_str(), header);
    file.setFrameBuffer(buffer);
    file.writePixels(20);
  };
  write({"Z"}, noise({20, 30}, float32));
  EXPECT_TRUE(same_bits(loaded("a.exr"), noise({20, 30}, float32)));
  folder.write("b.exr", folder.read("a.exr"));
  write({"Z"}, noise({20, 30}, float32), 0);
  EXPECT_THAT(objections("a.exr", "b.exr"), HasSubstr("their data window"));
  write({"Y"}, noise({20, 30}, float32));
  EXPECT_THAT(objections("a.exr", "b.exr"), HasSubstr("their channel names."));
  write({"R", "G", "B", "A", "depth"}, noise({5, 20, 30}, float32));
  EXPECT_TRUE(same_bits(loaded("a.exr"), noise({5, 20, 30}, float32)));
  expect_cuts_are_refused("a.exr");
}

}  // namespace
}  // namespace fftscope::test
