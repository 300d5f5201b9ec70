#include "core/record/reproducer.hpp"

#include <fmt/ranges.h>

#include "core/array/error.hpp"

namespace fftscope {
namespace {

using record::Kind;

constexpr Index most_listed_parts = 8192;

/// Both libraries lay out dense arrays alike. The program keeps its values as pairs of real numbers.
constexpr std::string_view program_text = R"(/* {title}
   {build} */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
{include}

typedef {real} Real;
enum {{ RANK = {rank}, BATCH = {batch}, SIGN = {sign}, IN_PLACE = {in_place}, REAL_IN = {real_in}, REAL_OUT = {real_out} }};
static int n[RANK] = {{{lengths}}};
/* The call's own input, or one zero where noise stands in for it. */
static const Real recorded[] = {{{values}}};

/* Of one side: the elements in a row, and the real numbers from one row to the next. */
static long width(int real, int other_real) {{ return !real && other_real ? n[RANK - 1] / 2 + 1 : n[RANK - 1]; }}
static long pitch(int real, int other_real) {{ return !real ? 2 * width(real, other_real) : IN_PLACE ? 2 * (n[RANK - 1] / 2 + 1) : n[RANK - 1]; }}

int main(void) {{
  long rows = 1;
  for (int axis = 0; axis + 1 < RANK; ++axis) rows *= n[axis];
  const long in_width = width(REAL_IN, REAL_OUT), in_pitch = pitch(REAL_IN, REAL_OUT), in_parts = REAL_IN ? 1 : 2;
  const long out_width = width(REAL_OUT, REAL_IN), out_pitch = pitch(REAL_OUT, REAL_IN);
  const size_t in_bytes = BATCH * rows * in_pitch * sizeof(Real), out_bytes = BATCH * rows * out_pitch * sizeof(Real);
  Real* x = (Real*)calloc(1, in_bytes);
  Real* y = (Real*)calloc(1, out_bytes);
  Real *in, *out;
  {plan}
  int wrong = 0;
  for (int execution = 1; execution <= 3; ++execution) {{
    for (long row = 0, next = 0; row < BATCH * rows; ++row) {{
      for (long i = 0; i < in_width * in_parts; ++i) {{
        /* Noise has no Hermitian symmetry, so it leaves out the bins that need it. */
        const int skipped = REAL_OUT && (i < 2 || i / 2 * 2 == n[RANK - 1]);
        const Real noise = skipped ? 0 : (Real)rand() / (Real)RAND_MAX - (Real)0.5;
        /* Another factor each time, so that a stale output shows. */
        x[row * in_pitch + i] = (Real)(1 << execution) * (sizeof recorded > sizeof(Real) ? recorded[next++] : noise);
      }}
    }}
    {execute}
    double error = 0, size = 0;
    for (int probe = 0; probe < 16; ++probe) {{
      const long member = rand() % BATCH, out_row = rand() % rows, k = rand() % out_width;
      double re = 0, im = 0, squares = 0;
      for (long row = 0; row < rows; ++row) {{
        double turns = 0;
        for (long axis = RANK - 2, j = row, bin = out_row; axis >= 0; j /= n[axis], bin /= n[axis], --axis)
          turns += (double)(j % n[axis] * (bin % n[axis]) % n[axis]) / n[axis];
        for (long i = 0; i < in_width; ++i) {{
          const Real* value = x + (member * rows + row) * in_pitch + i * in_parts;
          const double weight = REAL_OUT && i > 0 && 2 * i != n[RANK - 1] ? 2 : 1;
          const double angle = SIGN * 6.283185307179586 * (turns + (double)(i * k % n[RANK - 1]) / n[RANK - 1]);
          const double a = weight * value[0], b = REAL_IN ? 0 : weight * value[in_parts - 1];
          re += a * cos(angle) - b * sin(angle);
          im += a * sin(angle) + b * cos(angle);
          squares += a * a + b * b;
        }}
      }}
      const Real* found = y + (member * rows + out_row) * out_pitch + (REAL_OUT ? k : 2 * k);
      error += hypot(found[0] - re, REAL_OUT ? 0 : found[1] - im);
      size += sqrt(squares);
    }}
    const int right = error <= {tolerance} * size;
    printf("Execution %d is %s: its relative error is %.2g.\n", execution, right ? "right" : "WRONG", size > 0 ? error / size : error);
    wrong |= !right;
  }}
  return wrong;
}}
)";

struct LibraryCode {
  std::string build;
  std::string include;
  std::string plan;
  std::string execute;
};

LibraryCode fftw_code(const record::Signature& signature) {
  const std::string prefix = signature.number == record::Number::f32 ? "fftwf" : "fftw";
  const auto side = [&](const char* name, bool is_real) {
    return is_real ? std::string(name) : fmt::format("({}_complex*){}", prefix, name);
  };
  const std::string planner =
      signature.kind == Kind::c2c
          ? "dft"
          : fmt::format("dft_{}", record::kind_names.at(static_cast<int>(signature.kind)));
  return {
      fmt::format("cc THIS.c -l{} -lm && ./a.out", prefix == "fftwf" ? "fftw3f" : "fftw3"),
      "#include <fftw3.h>\n#include <string.h>",
      fmt::format(
          "in = {0}_malloc(in_bytes);\n  out = IN_PLACE ? in : {0}_malloc(out_bytes);\n"
          "  {0}_plan plan = {0}_plan_many_{1}(RANK, n, BATCH, {2}, NULL, 1, rows * in_pitch / in_parts,\n"
          "      {3}, NULL, 1, rows * out_pitch / (REAL_OUT ? 1 : 2), {4}FFTW_ESTIMATE);",
          prefix, planner, side("in", signature.kind == Kind::r2c), side("out", signature.kind == Kind::c2r),
          signature.kind == Kind::c2c ? "SIGN, " : ""),
      fmt::format("memcpy(in, x, in_bytes);\n    {}_execute(plan);\n    memcpy(y, out, out_bytes);", prefix)};
}

LibraryCode cufft_code(const record::Signature& signature) {
  constexpr auto types = name_list("C2C", "R2C", "C2R", "Z2Z", "D2Z", "Z2D");
  return {"nvcc THIS.cu -lcufft && ./a.out",
          "#include <cufftXt.h>\n#define CHECK(call) do { int status = (call); if (status) return "
          "printf(\"%s returned %d.\\n\", #call, status), 2; } while (0)",
          fmt::format(
              "CHECK(cudaMalloc(&in, in_bytes));\n  out = in;\n  if (!IN_PLACE) CHECK(cudaMalloc(&out, "
              "out_bytes));\n  cufftHandle plan;\n"
              "  CHECK(cufftPlanMany(&plan, RANK, n, NULL, 1, 0, NULL, 1, 0, CUFFT_{}, BATCH));",
              types.at(static_cast<int>(signature.kind) + (signature.number == record::Number::f64 ? 3 : 0))),
          "CHECK(cudaMemcpy(in, x, in_bytes, cudaMemcpyHostToDevice));\n    CHECK(cufftXtExec(plan, in, out, "
          "SIGN));\n"
          "    CHECK(cudaMemcpy(y, out, out_bytes, cudaMemcpyDeviceToHost));"};
}

std::string listed_values(const Recording& recording, Index number) {
  const auto kept = recording.kept.find(number);
  const Array parts = kept != recording.kept.end() && !kept->second.input.empty()
                          ? as_components(kept->second.input)
                          : Array();
  if (parts.empty() || parts.size() > most_listed_parts || magnitude_of(parts).non_finite > 0) return "0";
  std::string text;
  for (Index i = 0; i < parts.size(); ++i)
    text += fmt::format("{}{:a},", i % 6 == 0 ? "\n    " : " ", parts[i].real());
  return text + "\n";
}

/// A recording's text may hold anything, and here it must stay a comment.
std::string as_comment(std::string text) {
  std::erase_if(text, [](char c) { return c == '*' || c == '\\' || c == '?' || (c >= 0 && c < ' '); });
  return text;
}

}  // namespace

std::string reproducer(const Recording& recording, Index number) {
  const auto call = std::ranges::find(recording.calls, number, &Call::number);
  if (call == recording.calls.end())
    throw InputError(fmt::format("The recording has no judged call {}.", number));
  const CallSite& site = recording.sites[call->site];
  const record::Signature& signature = site.signature;
  if (signature.kind > Kind::c2r || signature.number > record::Number::f64 || signature.rank < 1)
    throw InputError(
        fmt::format("Call {} is no Fourier transform in float32 or float64 with a known plan, and only those "
                    "can be saved as a program.",
                    number));
  if (!site.is_native())
    throw InputError(
        fmt::format("Call {} was made by {}, and only calls of cuFFT and FFTW can be saved as a program.",
                    number, site.function));
  const bool is_single = signature.number == record::Number::f32;
  const LibraryCode code =
      signature.library == record::Library::fftw ? fftw_code(signature) : cufft_code(signature);
  std::vector<std::string> title{site.text() + ", with dense arrays."};
  for (const auto& [key, value] : site.provenance) title.push_back(fmt::format("Its {} was {}.", key, value));
  return fmt::format(
      program_text, fmt::arg("title", as_comment(sentences(title))), fmt::arg("build", code.build),
      fmt::arg("include", code.include), fmt::arg("real", is_single ? "float" : "double"),
      fmt::arg("rank", signature.rank), fmt::arg("batch", signature.batch),
      fmt::arg("sign", signature.is_inverse ? 1 : -1), fmt::arg("in_place", signature.is_in_place ? 1 : 0),
      fmt::arg("real_in", signature.kind == Kind::r2c ? 1 : 0),
      fmt::arg("real_out", signature.kind == Kind::c2r ? 1 : 0),
      fmt::arg("lengths", fmt::format("{}", fmt::join(signature.lengths.begin(),
                                                      signature.lengths.begin() + signature.rank, ", "))),
      fmt::arg("values", listed_values(recording, number)), fmt::arg("plan", code.plan),
      fmt::arg("execute", code.execute), fmt::arg("tolerance", is_single ? "1e-4" : "1e-11"));
}

}  // namespace fftscope
