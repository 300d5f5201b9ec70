/// Programs that only a compiler can make: with weak symbols, two FFT libraries, Fortran, MPI or a sanitizer.

#include "tests/app/command_line.hpp"

namespace fftscope::test {
namespace {

constexpr const char* c_preamble = R"(
#define _GNU_SOURCE
#include <dlfcn.h>
#include <fftw3.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>
#define EACH(i, n) for (int i = 0; i < (n); ++i)
static void transform(double first) {
  double x[8] = {first, 2}; fftw_complex y[5];
  fftw_execute(fftw_plan_dft_r2c_1d(8, x, y, FFTW_ESTIMATE));
}
)";

class RecordedPrograms : public CommandLine {
 protected:
  void SetUp() override {
    if (shell("echo '#include <fftw3.h>' | cc -E -").status != 0)
      GTEST_SKIP() << "FFTW's header or a compiler is missing.";
  }

  void compile(const std::string& name, const std::string& source, const std::string& command) {
    static_cast<void>(folder.write(name, source));
    const Result built = shell(command);
    ASSERT_EQ(built.status, 0) << built.err;
  }

  void compile_main(const std::string& body, const std::string& flags = "-lfftw3") {
    compile("p.c", fmt::format("{} int main(int argc, char** argv) {{\n{}\nreturn 0; }}", c_preamble, body),
            "cc -g -O1 -w p.c -o p " + flags + " -lm -ldl");
  }

  /// The program must print what it does alone.
  nlohmann::json recorded(const std::string& program = "./p") {
    const std::string alone = shell(program).out;
    const Result result = cli("record --json -- " + program);
    EXPECT_EQ(result.err, alone);
    EXPECT_EQ(result.json()["program_status"], 0);
    return result.json();
  }

  void expect_right(int calls, const std::string& program = "./p") {
    const nlohmann::json answer = recorded(program);
    EXPECT_EQ(answer["verdict"], "rounding") << answer["message"];
    EXPECT_EQ(answer["calls"], calls);
  }

  std::string cause() {
    const nlohmann::json answer = recorded();
    return answer["causes"].empty() ? answer["verdict"] : answer["causes"][0]["name"];
  }
};

TEST_F(RecordedPrograms, FindNoLibraryThatIsNotThere) {
  compile("p.c", R"(#define _GNU_SOURCE
    #include <dlfcn.h>
    #include <stdio.h>
    void* fftw_malloc(size_t) __attribute__((weak));
    int main(void) {
      void* found = dlsym(RTLD_DEFAULT, "fftw_execute");
      const int has_error = dlerror() != 0;
      printf("%d %d %d %d\n", !!found, has_error, !!fftw_malloc, !!dlsym(dlopen(0, RTLD_NOW), "cufftCreate"));
    })",
          "cc p.c -o p -ldl");
  EXPECT_EQ(recorded()["calls"], 0);
  EXPECT_EQ(shell("./p").out, "0 1 0 0\n");
}

TEST_F(RecordedPrograms, ReachTheLibraryThatEachCallerWasLinkedTo) {
  for (const int n : {1, 2}) {
    compile(fmt::format("f{}.c", n),
            fmt::format("void* fftw_malloc(unsigned long n) {{ return (void*){}; }}", n),
            fmt::format("cc -shared -fPIC f{0}.c -o libf{0}.so", n));
    compile("user.c", "long fftw_malloc(long); long use(void) { return fftw_malloc(0) * 10; }",
            fmt::format("cc -shared -fPIC user.c -o user{0}.so ./libf{0}.so", n));
  }
  compile_main(R"(EACH(i, 4) {
      void* library = dlopen((char*[]){"./user1.so", "./user2.so", "./libf2.so", "./libf1.so"}[i], RTLD_NOW);
      printf("%ld ", ((long (*)(long))dlsym(library, i < 2 ? "use" : "fftw_malloc"))(0));
    })",
               "");
  EXPECT_EQ(recorded()["calls"], 0);
  EXPECT_EQ(shell("./p").out, "10 20 2 1 ");
}

TEST_F(RecordedPrograms, PassThroughALibraryThatDispatchesByName) {
  compile("front.c", R"(#include <dlfcn.h>
    void fftw_execute(void* plan) { ((void (*)(void*))dlsym(dlopen("libfftw3.so.3", RTLD_NOW), "fftw_execute"))(plan); })",
          "cc -O2 -shared -fPIC front.c -o libfront.so -ldl");
  compile_main("transform(1);", "./libfront.so -lfftw3");
  expect_right(1);
}

TEST_F(RecordedPrograms, RunWithASanitizerAndUnderAMemoryLimit) {
  compile_main(R"(int n = 64, count = 1 << 15;
    fftw_complex* x = fftw_alloc_complex(n * count);
    fftw_plan plan = fftw_plan_many_dft(1, &n, count, x, 0, 1, n, x, 0, 1, n, -1, FFTW_ESTIMATE);
    EACH(i, n * count) x[i][0] = x[i][1] = i % 7;
    setrlimit(RLIMIT_AS, &(struct rlimit){60 << 20, 60 << 20});
    fftw_execute(plan);)");
  expect_right(1);
  if (shell("echo 'int main(){}' | cc -fsanitize=address -x c - && ./a.out").status != 0) return;
  compile_main("transform(1);", "-fsanitize=address -lfftw3");
  expect_right(1, "env ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0 ./p");
  EXPECT_EQ(shell("ASAN_OPTIONS=detect_leaks=0 fftscope-cli record -- ./p").status, 0);
}

TEST_F(RecordedPrograms, AreFollowedIntoChildrenThatHaveTheirOwnEnvironmentOrOutliveThem) {
  compile_main(R"(if (argc > 1) return transform(NAN), 0;
    transform(1);
    if (!fork()) execle(argv[0], argv[0], "child", (char*)0, (char*[]){0});
    wait(0);)");
  EXPECT_EQ(cause(), "non-finite");
  compile_main("transform(1); if (!fork()) usleep(200000), transform(NAN);");
  EXPECT_EQ(cause(), "non-finite");
  const Result left =
      cli("record -- sh -c 'fftw-client many 1; sleep 30 >/dev/null 2>&1 & echo $! >id'; kill $(cat id)");
  EXPECT_THAT(left.out, testing::AllOf(HasSubstr("Inconclusive"), HasSubstr("left sleep running")));
}

TEST_F(RecordedPrograms, TellAnArrayThatThePlannerWipedFromOneThatWasZeroed) {
  const std::string planned = R"(double* x = fftw_alloc_real(64); fftw_complex* y = fftw_alloc_complex(33);
    fftw_plan forward = fftw_plan_dft_r2c_1d(64, x, y, FFTW_MEASURE);
    EACH(i, 64) x[i] = i == 9;
    fftw_plan_dft_c2r_1d(64, y, x, FFTW_MEASURE);)";
  compile_main(planned + R"(fftw_execute(forward); printf("%g\n", y[0][0]);)");
  EXPECT_EQ(cause(), "input-overwritten");
  compile_main(planned + "EACH(i, 64) x[i] = 0; fftw_execute(forward);");
  expect_right(1);
}

TEST_F(RecordedPrograms, MustKeepAPlansPlacementOnlyWhereThatMatters) {
  compile_main(R"(fftw_complex *x = fftw_alloc_complex(65536), *y = fftw_alloc_complex(65536);
    EACH(i, 65536) x[i][0] = x[i][1] = sin(i * i);
    fftw_execute_dft(fftw_plan_dft_1d(argc > 1 ? 4 : 65536, x, x, -1, FFTW_ESTIMATE), x, y);)");
  EXPECT_EQ(cause(), "input-overwritten");
  expect_right(1, "./p small");
}

TEST_F(RecordedPrograms, MayUseLongDoubleOrFlushToZero) {
  compile_main(R"(long double x[8] = {argc > 1 ? NAN : 1, 2}; fftwl_complex y[5];
    fftwl_execute(fftwl_plan_dft_r2c_1d(8, x, y, FFTW_ESTIMATE));)",
               "-lfftw3l");
  expect_right(1);
  EXPECT_EQ(recorded("./p nan")["verdict"], "mismatch");
  compile_main(R"(float* x = fftwf_alloc_real(1024); fftwf_complex* y = fftwf_alloc_complex(513);
    fftwf_plan plan = fftwf_plan_dft_r2c_1d(1024, x, y, FFTW_ESTIMATE);
    EACH(frame, 12) { EACH(i, 1024) x[i] = (1.5 + sin(i * i)) * pow(10, -33 - frame); fftwf_execute(plan); })",
               "-ffast-math -lfftw3f");
  expect_right(12);
}

TEST_F(RecordedPrograms, NameTheLineBehindTheirOwnWrapper) {
  compile("p.c", R"(#include <fftw3.h>
    #include <math.h>
    static inline void my_fft(fftw_plan plan) { fftw_execute(plan); }
    int main(void) {
      double x[8] = {1}; fftw_complex y[5];
      fftw_plan plan = fftw_plan_dft_r2c_1d(8, x, y, FFTW_ESTIMATE);
      my_fft(plan);
      x[0] = NAN;
      my_fft(plan);
      return 0;
    })",
          "cc -g -O2 p.c -o p -lfftw3");
  EXPECT_EQ(cli("record --json --capture r.h5 --csv r.csv -- ./p").json()["caller"],
            "p.c:3, in my_fft, called from p.c:9, in main");
  const nlohmann::json sites = cli("info r.h5 --json").json()["sites"];
  EXPECT_EQ(sites[0]["stack"][1], "p.c:7, in main");
  EXPECT_EQ(sites[0]["verdict"], "rounding");
  EXPECT_EQ(sites[1]["verdict"], "mismatch");
  EXPECT_THAT(folder.read("r.csv"),
              HasSubstr("fftw_execute,r2c 8,\"p.c:3, in my_fft, called from p.c:7, in main\""));
}

TEST_F(RecordedPrograms, ThatAreStrippedAreKnownByTheFilesThatTheyName) {
  if (shell("uname -m").out != "x86_64\n") GTEST_SKIP() << "Only x86-64 code is searched.";
  compile("solver.c", std::string(c_preamble) + R"(
    #include <assert.h>
    int main(int argc) {
      double x[8] = {1, 2}; fftw_complex y[5];
      assert(argc == 1);
      fftw_execute(fftw_plan_dft_r2c_1d(8, x, y, FFTW_ESTIMATE));
      return 0;
    })",
          "cc -s -w -fPIE -pie solver.c -o p -lfftw3");
  EXPECT_THAT(recorded()["message"].get<std::string>(), HasSubstr("in code of solver.c"));
}

TEST_F(RecordedPrograms, MayBeFortranWithItsOwnOrderOfAxes) {
  if (shell("gfortran --version").status != 0) GTEST_SKIP() << "gfortran is missing.";
  compile("p.f90", R"(program p
      include 'fftw3.f'
      integer*8 plan
      double precision x(6, 4, 2), im(6, 4, 2), a(6, 4, 2), b(6, 4, 2)
      double complex y(4, 4, 2)
      call dfftw_plan_dft_r2c_2d(plan, 6, 4, x, y, FFTW_MEASURE)
      call random_number(x)
      call random_number(im)
      call dfftw_execute(plan)
      call dfftw_plan_many_dft_r2c(plan, 2, [6, 3], 2, x, [6, 4], 1, 24, y, [4, 4], 1, 16, FFTW_ESTIMATE)
      call dfftw_execute_dft_r2c(plan, x, y)
      call dfftw_plan_guru_dft_r2c(plan, 2, [4, 6], [6, 1], [4, 1], 1, [2], [24], [16], x, y, FFTW_ESTIMATE)
      call dfftw_execute(plan)
      call dfftw_plan_guru_split_dft(plan, 1, [6], [1], [1], 1, [8], [6], [6], x, im, a, b, FFTW_ESTIMATE)
      call dfftw_execute_split_dft(plan, x, im, a, b)
      call dfftw_plan_r2r_2d(plan, 6, 8, x, a, FFTW_REDFT10, FFTW_REDFT10, FFTW_ESTIMATE)
      call dfftw_execute_r2r(plan, x, a)
    end)",
          "gfortran -g -finit-real=snan -ffpe-trap=invalid -I/usr/include p.f90 -o p -lfftw3");
  expect_right(5);
}

TEST_F(RecordedPrograms, MayShareTheirTransformsAmongMpiRanks) {
  if (shell("echo '#include <fftw3-mpi.h>' | mpicc -E -").status != 0) GTEST_SKIP() << "FFTW-MPI is missing.";
  compile("p.c", R"(#include <fftw3-mpi.h>
    #include <math.h>
    int main(int argc, char** argv) {
      MPI_Init(&argc, &argv);
      fftw_mpi_init();
      int rank;
      MPI_Comm_rank(MPI_COMM_WORLD, &rank);
      fftw_complex *x = fftw_alloc_complex(4096), *y = fftw_alloc_complex(4096);
      const unsigned quick = FFTW_ESTIMATE;
      const ptrdiff_t n[] = {7, 6, 5};
      const fftw_plan plans[] = {
          fftw_mpi_plan_dft_2d(10, 7, x, y, MPI_COMM_WORLD, -1, quick),
          fftw_mpi_plan_dft_2d(2, 9, x, x, MPI_COMM_WORLD, 1, quick | FFTW_MPI_TRANSPOSED_OUT),
          fftw_mpi_plan_dft_1d(36, x, y, MPI_COMM_WORLD, -1, quick),
          fftw_mpi_plan_dft_r2c_2d(8, 10, *x, y, MPI_COMM_WORLD, quick | FFTW_MPI_TRANSPOSED_OUT),
          fftw_mpi_plan_dft_c2r_3d(5, 7, 6, x, *y, MPI_COMM_WORLD, quick | FFTW_MPI_TRANSPOSED_IN),
          fftw_mpi_plan_many_dft_r2c(3, n, 2, 4, 3, *x, y, MPI_COMM_WORLD, quick),
          fftw_mpi_plan_r2r_2d(6, 8, *x, *y, MPI_COMM_WORLD, FFTW_RODFT10, FFTW_RODFT10, quick)};
      for (int plan = 0; plan < 7; ++plan) {
        for (int i = 0; i < 4096; ++i) x[i][0] = sin(i * i + rank), x[i][1] = cos(i * i * rank);
        if (argc > 1 && plan == 3 && rank == 2) x[0][0] = NAN;
        fftw_execute(plans[plan]);
      }
      MPI_Finalize();
    })",
          "mpicc p.c -o p -lfftw3_mpi -lfftw3 -lm");
  const std::string program =
      "mpirun --allow-run-as-root --oversubscribe --mca btl self,vader --mca pml ob1 -n 3 ./p";
  expect_right(7, program);
  EXPECT_EQ(recorded(program + " nan")["call"], 4);
}

TEST_F(RecordedPrograms, CannotPassWithAStaticLibraryBesideTheSharedOne) {
  if (shell("test -f \"$(cc -print-file-name=libfftw3f.a)\"").status != 0)
    GTEST_SKIP() << "FFTW has no static library here.";
  compile_main(
      "transform(1); float x[8] = {1}; fftwf_complex y[5]; fftwf_execute(fftwf_plan_dft_r2c_1d(8, x, y, "
      "FFTW_ESTIMATE));",
      "-lfftw3 -l:libfftw3f.a");
  const nlohmann::json answer = recorded();
  EXPECT_EQ(answer["verdict"], "inconclusive");
  EXPECT_THAT(answer["left_out"].dump(), HasSubstr("linked statically into p"));
}

TEST_F(RecordedPrograms, ThatCannotStartAreToldWhy) {
  shell(R"(printf '#!/bin/sh\r\ntrue\r\n' >script; chmod +x script; touch plain)");
  EXPECT_THAT(cli("record -- ./script").err, HasSubstr("its interpreter is missing"));
  EXPECT_THAT(cli("record -- ./plain").err, HasSubstr("Permission denied"));
  EXPECT_THAT(cli("record -- absent").err, HasSubstr("No such file"));
}

}  // namespace
}  // namespace fftscope::test
