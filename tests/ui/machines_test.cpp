#include "core/engine/remote/machine.hpp"
#include "tests/ui/driver.hpp"

namespace fftscope::ui {
namespace {

class MachinesInWindow : public Driver {
 protected:
  void TearDown() override { std::filesystem::remove(machines_path()); }

  static QString server() {
    return "exec '" + QCoreApplication::applicationDirPath() + "/fftscope-cli' serve";
  }

  void add(const QString& machine) {
    chooseFromMenu("Run", "Add machine");
    find<QLineEdit>("machine").setText(machine);
    find<QPushButton>("add").click();
  }

  bool comesToShow(const std::string& links) {
    return QTest::qWaitFor([&] { return find<QToolButton>("links").text().toStdString() == links; }, 60'000);
  }

  std::string details() { return find<QPlainTextEdit>("details").toPlainText().toStdString(); }
};

TEST_F(MachinesInWindow, AMachineIsAddedUsedLostAndConnectedAgain) {
  runOn(saved("image.npy", noise({64, 48}, float32)));
  add("gpu1=" + server());
  ASSERT_TRUE(comesToShow("gpu1: ready"));
  ASSERT_TRUE(QTest::qWaitFor([&] { return details().find("FFTW") != std::string::npos; }, 60'000));
  EXPECT_EQ(saved_machines().at(0).name, "gpu1");

  choose("sideB", "gpu1: FFTW");
  slide("kernelSize", 0.6);
  EXPECT_THAT(verdict(), HasSubstr("Identical"));
  expectPanelsAreDrawn("machine");

  find<QPushButton>("cancelLink").click();
  ASSERT_TRUE(comesToShow("gpu1: lost"));
  slide("kernelSize", 0.3);
  EXPECT_THAT(text("notice"), HasSubstr("gpu1 was disconnected"));

  find<QPushButton>("connect").click();
  ASSERT_TRUE(comesToShow("gpu1: ready"));
  settle();
  EXPECT_THAT(verdict(), HasSubstr("Identical"));
}

TEST_F(MachinesInWindow, AQueuedJobCanBeCancelled) {
  add("a100=echo 'srun: job 7 queued and waiting for resources' >&2; sleep 600");
  ASSERT_TRUE(comesToShow("a100: queued"));
  EXPECT_THAT(details(), HasSubstr("job 7 queued"));
  find<QPushButton>("cancelLink").click();
  EXPECT_TRUE(comesToShow("a100: lost"));
  find<QPushButton>("forget").click();
  EXPECT_THAT(saved_machines(), IsEmpty());
}

TEST_F(MachinesInWindow, WhatIsNoMachineIsRefused) {
  add("ssh gpu1");
  EXPECT_THAT(details(), HasSubstr("is not a machine"));
  EXPECT_THAT(saved_machines(), IsEmpty());
}

}  // namespace
}  // namespace fftscope::ui
