// libFuzzer targets for the parsers that we wrote. Each may refuse its input with an Error, and nothing else.
#include <unistd.h>
#include <zip.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>

#include "core/capture/metadata_json.hpp"
#include "core/compare/request_loading.hpp"
#include "core/compare/sweep.hpp"
#include "core/engine/engine_name.hpp"
#include "core/engine/remote/wire.hpp"
#include "core/formats/hdf5_file.hpp"
#include "core/formats/image_layout.hpp"
#include "core/formats/isolation/isolated_reading.hpp"
#include "core/formats/load.hpp"
#include "core/formats/mat5_layout.hpp"
#include "core/formats/modules/dicom/dicom_layout.hpp"
#include "core/formats/modules/dicom/dicom_rle.hpp"
#include "core/formats/tiff_series.hpp"
#include "core/formats/wav_layout.hpp"
#include "core/report/report.hpp"
#include "core/report/subjects.hpp"
#include "core/report/wording.hpp"
#include "core/run/kernels.hpp"
#include "core/run/patterns.hpp"
#include "core/run/steps/formula.hpp"

namespace fftscope {
namespace {

/// Sizes that are legal but would only make the fuzzer slow.
constexpr Index most_fuzzed_elements = 2000;

std::string scratch(const std::string& extension, std::string_view content = {}) {
  std::string path =
      std::filesystem::temp_directory_path() / ("fftscope-fuzz-" + std::to_string(getpid()) + extension);
  std::ofstream(path, std::ios::binary) << content;
  return path;
}

void fuzz_npy(std::string_view bytes) { magnitude_of(load_array(scratch(".npy", bytes))); }

void fuzz_text(std::string_view bytes) {
  magnitude_of(load_array(scratch(".txt", " " + std::string(bytes))));
}

void fuzz_cfl(std::string_view bytes) {
  scratch(".hdr", bytes);
  magnitude_of(load_array(scratch(".cfl", std::string(32, '\1'))));
}

void fuzz_mrc(std::string_view bytes) {
  magnitude_of(load_array(scratch(".mrc", std::string(bytes) + std::string(1024, '\0'))));
}

void fuzz_netpbm(std::string_view bytes) {
  magnitude_of(load_array(scratch(".pgm", "P" + std::string(bytes))));
}

void fuzz_safetensors(std::string_view header) {
  const std::string length{
      static_cast<char>(header.size() % 256), static_cast<char>(header.size() / 256), 0, 0, 0, 0, 0, 0};
  magnitude_of(load_array(scratch(".safetensors", length + std::string(header) + std::string(64, '\1'))));
}

/// libzip parses the container, and the input is the pickle in it.
void fuzz_torch(std::string_view pickle) {
  const std::string path = scratch(".pt");
  zip_t* zip = zip_open(path.c_str(), ZIP_CREATE | ZIP_TRUNCATE, nullptr);
  const std::string storage(2048, '\1');
  for (const auto& [name, content] : {std::pair("a/data.pkl", pickle), {"a/data/0", storage}})
    zip_set_file_compression(
        zip, zip_file_add(zip, name, zip_source_buffer(zip, content.data(), content.size(), 0), 0),
        ZIP_CM_STORE, 0);
  zip_close(zip);
  magnitude_of(load_array(path));
}

void fuzz_tiff_description(std::string_view text) {
  std::vector<TiffPage> pages(1 + text.size() % 6, {.shape = {1, 1, 2, 3}, .bits = 32});
  pages.front().description = text;
  const auto pages_of_file = [&](const std::string& name) {
    return name.size() % 2 == 0 ? pages : decltype(pages)();
  };
  for (const TiffSeries& series : series_of({pages}, pages_of_file)) static_cast<void>(series.page_count());
}

void fuzz_image_layout(std::string_view bytes) { image_layout_of(bytes); }

void fuzz_mat5_layout(std::string_view elements) {
  const InputFile file(scratch(".mat", std::string(128, 'I') + std::string(elements)));
  is_intact_mat5_variable(file, count_mat5_variables(file) - 1);
}

void fuzz_wav_layout(std::string_view chunks) {
  bytes_beyond_wav(InputFile(scratch(".wav", "RIFF....WAVE" + std::string(chunks))));
}

void fuzz_dicom_layout(std::string_view bytes) { dicom_layout_of(InputFile(scratch(".dcm", bytes))); }

void fuzz_dicom_rle(std::string_view packed) {
  static const InputFile file(scratch(".dcm", "unused"));
  std::array<std::byte, 24> frame{};
  // The first byte is the number of segments.
  const int segments = packed.empty() ? 1 : packed.front();
  unpack_rle(file, packed, segments == 6 ? 3 : 1, segments == 1 ? 1 : 2, frame);
}

void fuzz_nifti(std::string_view bytes) {
  const Array values = load_array(scratch(".nii", bytes));
  if (values.size() <= most_fuzzed_elements) save_array(scratch("-copy.nii"), values);
}

void fuzz_source(std::string_view text) {
  if (text.starts_with('@')) return static_cast<void>(EngineName::parse(text.substr(1)));
  if (text.starts_with('#')) return static_cast<void>(parse_sizes(text.substr(1)));
  const Source source = Source::parse(text);
  short_name(text);
  // Only our own file is ever opened.
  if (!source.imaginary.empty() ||
      element_count(source.shape.value_or(Shape{512, 512})) > most_fuzzed_elements)
    return;
  magnitude_of(load_array(source.is_pattern() ? std::string(text)
                                              : scratch(".bin", std::string(48, '\1')) +
                                                    std::string(text.substr(source.path.size()))));
}

bool is_small(const Experiment& experiment) {
  const auto kernel = NamedKernel::parse(experiment.kernel);
  const auto small = [](auto value) { return value < 12; };
  return (!kernel || kernel->arguments().empty() || kernel->arguments().front() < 5) &&
         std::ranges::all_of(experiment.padded, small) && experiment.iterations < 4;
}

/// A kernel's name, or a whole experiment as JSON.
void fuzz_kernel(std::string_view text) {
  const Experiment experiment =
      text.starts_with('{') ? experiment_from_json(text) : Experiment{.kernel = std::string(text)};
  if (is_small(experiment))
    compute_stage({experiment, {make_pattern(Pattern::noise, {2, 4, 5})}}, *make_engine("fftw"));
}

/// A step must survive being written and read again. A formula is also computed.
void fuzz_step(std::string_view text) {
  const ExperimentStep step = ExperimentStep::parse(text);
  if (ExperimentStep::parse(step.text()).text() != step.text()) std::abort();
  if (step.kind == ExperimentStep::Kind::filter)
    static_cast<void>(Formula(step.operand).sampled({{0, 0.5}, {-0.25, 0}, {0, 0.1, 0.2}}));
}

/// Each line of `changes` is a character's position and what replaces it.
std::string changed(std::string text, std::string_view changes) {
  for (const std::string& change : split(changes, '\n')) {
    if (change.size() > 2)
      text.replace((static_cast<unsigned char>(change[0]) * 256U + static_cast<unsigned char>(change[1])) %
                       text.size(),
                   change[2] & 7, change.substr(3));
  }
  return text;
}

/// The input is tried as a stream of its own. Since it would never pass the checksums, it also changes the
/// body of a sound message, which `take` then reads.
void fuzz_message(std::string_view input, const remote::Json& sound,
                  const std::function<void(const remote::Json&)>& take) {
  const auto read = [](std::string_view stream) {
    return remote::read_message([&](std::span<std::byte> target) {
      if (target.size() > stream.size()) throw Cancelled();
      stream.remove_prefix(stream.copy(reinterpret_cast<char*>(target.data()), target.size()));
    });
  };
  try {
    take(read(remote::message_head({.body = remote::Json::parse(changed(sound.dump(), input))})).body);
  } catch (const remote::Json::exception&) {
    // Both ends turn it into an Error.
  }
  read(input);
}

/// What a server is asked.
void fuzz_server(std::string_view input) {
  remote::ArrayStore store;
  remote::ArrayBytes bytes;
  const Chain sound({.kernel = "k.npy"},
                    {make_pattern(Pattern::noise, {4, 5}), make_pattern(Pattern::noise, {2, 2})});
  fuzz_message(input, remote::chain_to_json(sound, store, bytes), [&](const remote::Json& body) {
    if (!is_small(experiment_from_json(body.at("experiment").get<std::string>()))) return;
    if (const Chain chain = remote::chain_from_json(body, bytes); chain.problem)
      compute_stage(*chain.problem, *make_engine("fftw"));
  });
}

/// What a client is answered.
void fuzz_client(std::string_view input) {
  remote::ArrayBytes bytes;
  const Array half = make_pattern(Pattern::half_spectrum, {3, 4});
  const StageValues values{half, half, 2, {{RepeatFailure::Kind::differs, 2, 1, half}}};
  const remote::Json sound{{"stage", remote::stage_to_json(Stage::spectrum, values, bytes)},
                           {"run", remote::summary_to_json({.provenance = {{"library", "cuFFT 10.3.0"}}})}};
  fuzz_message(input, sound, [&](const remote::Json& body) {
    Run run;
    remote::read_summary(body.at("run"), run);
    remote::keys_of_stage(body.at("stage"));
    magnitude_of(remote::stage_from_json(body.at("stage"), bytes).second.values);
  });
}

/// HDF5 parses the container. What we parse is its attributes, so the input changes those of a sound capture.
void fuzz_capture(std::string_view changes) {
  static EnginePool& pool = *new EnginePool;
  const Array values = make_pattern(Pattern::noise, {3, 4});
  const Array half = make_pattern(Pattern::half_spectrum, {3, 4});
  const std::string all = experiment_to_json({.kernel = "box:2"}) + '\f' + R"({"library":"cuFFT 10.3.0"})" +
                          '\f' + R"({"plan":0,"upload":0,"execute":0,"download":0})" + '\f' +
                          R"({"executions":2,"lapses":[{"kind":"differs","execution":2,"count":1}]})" + '\f' +
                          "f32" + '\f' + "engine" + '\f' + metadata_to_json(half.metadata());
  const std::vector<std::string> texts = split(changed(all, changes), '\f');
  if (texts.size() != 7) return;
  const std::string path = scratch(".h5");
  {
    Hdf5Writer writer(path);
    writer.add_array("inputs/input", values);
    writer.add_array("runs/0/output", values);
    writer.add_array("runs/0/spectrum", half.with_metadata(metadata_from_json(texts[6], half)));
    writer.add_text("/", "fftscope_capture", "1");
    writer.add_text("/", "experiment", texts[0]);
    for (const char* name : {"engine", "label", "error"}) writer.add_text("runs/0", name, "");
    for (const auto& [name, text] :
         {std::pair("provenance", 1), {"timings", 2}, {"precision", 4}, {"origin", 5}})
      writer.add_text("runs/0", name, texts[text]);
    for (const char* stage : {"runs/0/output", "runs/0/spectrum"})
      writer.add_text(stage, "repeats", texts[3]);
    writer.commit();
  }
  const Capture capture = read_capture(path);
  if (!is_small(capture.experiment)) return;
  Comparison comparison = run_comparison(pool, capture_request(capture));
  diagnose_comparison(comparison);
  comparison_text(comparison);
  build_columns(subject_of(comparison, {Stage::spectrum}), {Component::magnitude}, {});
}

}  // namespace
}  // namespace fftscope

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  using namespace fftscope;
  static const auto target = std::map<std::string_view, void (*)(std::string_view)>{
      {"npy", fuzz_npy},
      {"cfl", fuzz_cfl},
      {"text", fuzz_text},
      {"source", fuzz_source},
      {"kernel", fuzz_kernel},
      {"step", fuzz_step},
      {"capture", fuzz_capture},
      {"server", fuzz_server},
      {"client", fuzz_client},
      {"mrc", fuzz_mrc},
      {"netpbm", fuzz_netpbm},
      {"safetensors", fuzz_safetensors},
      {"torch", fuzz_torch},
      {"tiff-description", fuzz_tiff_description},
      {"image-layout", fuzz_image_layout},
      {"mat5-layout", fuzz_mat5_layout},
      {"wav-layout", fuzz_wav_layout},
      {"dicom-layout", fuzz_dicom_layout},
      {"dicom-rle", fuzz_dicom_rle},
      {"nifti", fuzz_nifti}}.at(program_invocation_short_name + std::strlen("fuzz-"));
  read_in_this_process();
  try {
    target({data, size});
  } catch (const Error&) {
    return 0;
  }
  return 0;
}
