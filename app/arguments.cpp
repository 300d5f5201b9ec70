#include "app/arguments.hpp"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <filesystem>

#include "core/engine/remote/name_ranges.hpp"
#include "core/formats/format_table.hpp"
#include "core/formats/overwriting.hpp"
#include "core/run/experiment_options.hpp"
#include "core/run/single_transform.hpp"

namespace fftscope {
namespace {

/// What stands for standard input in a source with items, such as `-::kspace`, while CLI11 parses it.
constexpr std::string_view hidden_dash = "\x01";

/// The arguments as CLI11 takes them: reversed, and without the program's name. The dash of `-::` is hidden,
/// since CLI11 would take it for an option.
std::vector<std::string> words_to_parse(int argc, const char* const* argv) {
  std::vector<std::string> words(std::make_reverse_iterator(argv + argc),
                                 std::make_reverse_iterator(argv + 1));
  for (std::string& word : words) {
    if (word.starts_with("-::")) word.replace(0, 1, hidden_dash);
  }
  return words;
}

class Parser {
 public:
  explicit Parser(Program program)
      : program_(program),
        app_("Tells whether two FFT results differ by rounding or by a bug, and names the bug.",
             program == Program::window ? "fftscope" : "fftscope-cli") {
    app_.set_version_flag("--version", "fftscope " FFTSCOPE_VERSION);
    program == Program::window ? define_window() : define_commands();
  }

  std::optional<Arguments> parse(int argc, const char* const* argv) {
    // A program's arguments are its own, whatever they look like.
    const bool runs_program = argc > 1 && program_ == Program::command_line &&
                              std::ranges::count(name_list("record", "spread"), argv[1]) > 0;
    const auto own_count =
        static_cast<int>(runs_program ? std::find(argv, argv + argc, std::string_view("--")) - argv : argc);
    try {
      app_.parse(words_to_parse(own_count, argv));
    } catch (const CLI::Success& request) {
      app_.exit(request);
      return std::nullopt;
    } catch (const CLI::ParseError& error) {
      throw InputError(std::string(error.what()) + ". See " + app_.get_name() + " --help.");
    }
    const auto show_dash = [](std::string& source) {
      if (source.starts_with(hidden_dash)) source.front() = '-';
    };
    std::ranges::for_each(arguments_.sources, show_dash);
    for (std::string* source : {&input_, &arguments_.reference}) show_dash(*source);
    if (program_ == Program::window && (arguments_.sources.size() > 1 || !arguments_.reference.empty()))
      arguments_.command = Command::compare;
    if (own_count < argc)
      arguments_.program.insert(arguments_.program.end(), argv + own_count + 1, argv + argc);
    if (runs_program && arguments_.program.empty())
      throw InputError(fmt::format("{0} needs a program: fftscope-cli {0} -- ./my_program ARGS.", argv[1]));
    complete_experiment();
    refuse_overwriting_inputs();
    return arguments_;
  }

 private:
  void define_window() {
    app_.add_option("SOURCE", arguments_.sources,
                    "None opens an example, one is viewed or, with options, run, and more are compared");
    add_experiment_options(app_);
    add_comparison_options(app_);
    add_engine_options(app_);
    add_stage_options(app_, "The stage to show first");
    app_.add_option("--example", arguments_.example, "An example to open, by its name in the manual")
        ->type_name("NAME");
    app_.add_option("--screenshot", arguments_.screenshot,
                    "Save the window when everything is drawn, and exit")
        ->type_name("FILE.png");
  }

  void define_commands() {
    app_.require_subcommand(1);
    app_.footer("Exit status: 0 identical or rounding, 1 mismatch, 2 error, 3 inconclusive.\nIt reads " +
                readable_formats() + ", and folders of DICOM files or numbered slices.");

    CLI::App& run = command(Command::run, "run", "One experiment on several engines, judged stage by stage");
    run.add_option("SOURCE", arguments_.sources,
                   "The input: PATH, PATH::item,item or pattern:NAME::shape=512x512")
        ->expected(0, 1);
    add_experiment_options(run);
    CLI::App& compare = command(Command::compare, "compare",
                                "Results, captures, recordings or folders of dumps made elsewhere");
    compare.add_option("SOURCE", arguments_.sources, "Two or more results or captures, or folders")
        ->required();
    add_comparison_options(compare);
    add_experiment_options(compare);
    CLI::App& replay =
        command(Command::replay, "replay", "A capture's experiment again, here, compared with the original");
    replay.add_option("CAPTURE", arguments_.sources, "A file, or - for standard input")
        ->required()
        ->expected(1);
    for (CLI::App* live : {&run, &replay}) {
      add_engine_options(*live);
      add_stage_options(*live, "The stage that --output saves; default output");
      live->add_option("--output", arguments_.output, "Save the first engine's result")->type_name("FILE");
      live->add_option("--capture", arguments_.capture, "Save everything; - for standard output")
          ->type_name("FILE.h5");
    }
    compare.add_option("--spread", arguments_.spread, "Limits that the spread command measured")
        ->type_name("FILE.h5");
    replay
        .add_option("--call", arguments_.call,
                    "The call of a recording to replay; default its first wrong call")
        ->type_name("N");
    replay
        .add_option("--source", arguments_.source_file,
                    "Save a small program that makes that call, for a bug report")
        ->type_name("FILE.c|FILE.cu");
    for (CLI::App* judging : {&run, &compare, &replay, &define_program_commands(), &define_lockstep()}) {
      judging->add_option("--report", arguments_.report, "Save one self-contained page")
          ->type_name("FILE.html");
      judging
          ->add_option("--csv", arguments_.csv,
                       "Save a row for each dump of folders, --step, round of --iterations or recorded call")
          ->type_name("FILE");
      judging->add_option("--note", arguments_.note, "Your own words, for the report")->type_name("TEXT");
    }

    CLI::App& sweep =
        command(Command::sweep, "sweep", "Many sizes on one engine or a fleet: which ones fail?");
    add_engine_options(sweep);
    sweep.add_option("--sizes", arguments_.sizes,
                     "As in 1000,48x64,100..200:10,32..4096:*2; the default takes about a minute");
    add_list(sweep, "--transform", arguments_.transforms, "r2c,c2r,c2c");
    add_list(sweep, "--precision", arguments_.precisions, "f32,f64");
    add_experiment_option(sweep, *experiment_option("in-place"));
    sweep.add_option("--csv", arguments_.csv, "Save every point")->type_name("FILE");

    CLI::App& bench = command(Command::bench, "bench", "Engines' timings side by side");
    bench.add_option("SOURCE", arguments_.sources, "The input; default pattern:noise::shape=2048x2048")
        ->expected(0, 1);
    add_experiment_options(bench);
    add_engines(bench);
    bench.add_option("--runs", arguments_.runs, "How many timed runs; default 9");

    CLI::App& info = command(Command::info, "info", "Shape, type and statistics, or a container's variables");
    info.add_option("SOURCE", arguments_.sources)->required()->expected(1);
    info.add_option("--at", arguments_.at, "Also print this element")->type_name("I,J,...");
    command(Command::convert, "convert", "Save an array as " + writable_extensions())
        .add_option("SOURCE_AND_FILE", arguments_.sources)
        ->required()
        ->expected(2);
    CLI::App& devices = command(Command::devices, "devices",
                                "The GPUs, OpenCL devices and cuFFT builds on this machine or another");
    devices.add_option("MACHINE", arguments_.sources, "An ssh host, or a name from --machine")
        ->expected(0, 1);
    add_machine_options(devices);
    command(Command::serve, "serve",
            "Run this machine's engines for an fftscope at the other end of ssh or srun");
  }

  /// Defines `record` and `spread`, and returns the `record` subcommand.
  CLI::App& define_program_commands() {
    CLI::App& record =
        command(Command::record, "record", "Run a program unchanged, and judge each of its FFT calls");
    record.add_option("--capture", arguments_.capture, "Save the recording")->type_name("FILE.h5");
    record.add_option("--sample", arguments_.sample, "After each plan's first three calls, judge one in N")
        ->type_name("N");
    record
        .add_option("--budget", arguments_.budget_mib,
                    "How much of the arrays of right calls to save; default 256")
        ->type_name("MiB");
    record
        .add_option("--keep-from", arguments_.keep_from,
                    "The first call whose arrays are saved within --budget; default 1")
        ->type_name("N");
    add_call_feed(record);
    CLI::App& spread = command(Command::spread, "spread",
                               "Measure how far another library's rounding could move a program's result");
    spread
        .add_option("--result", arguments_.result,
                    "The file, or the folder of dumps, that the program writes")
        ->type_name("SOURCE")
        ->required();
    spread.add_option("--capture", arguments_.capture, "Save the spread, for compare --spread")
        ->type_name("FILE.h5")
        ->required();
    spread.add_option("--runs", arguments_.spread_runs, "How many disturbed runs; default 6")->type_name("N");
    for (CLI::App* running : {&record, &spread})
      running->add_option("PROGRAM", arguments_.program, "After --, the program and its arguments");
    return record;
  }

  CLI::App& define_lockstep() {
    CLI::App& lockstep =
        command(Command::lockstep, "lockstep",
                "Run a program and its port together, and name the line where they really differ");
    lockstep
        .add_option("COMMAND", arguments_.commands,
                    "The original or its recording, and then the port; each in quotes, for /bin/sh")
        ->required()
        ->expected(2);
    lockstep
        .add_option("--results", arguments_.results,
                    "The file or folder that each writes, which is judged last")
        ->type_name("A B")
        ->expected(2)
        ->allow_extra_args(false);
    lockstep.add_option("--calls", arguments_.most_calls, "End both after so many of the port's calls")
        ->type_name("N")
        ->check(CLI::PositiveNumber);
    lockstep.add_option("--capture", arguments_.capture, "Save what was found, for the window")
        ->type_name("FILE.h5");
    add_call_feed(lockstep);
    return lockstep;
  }

  /// Only the window uses it, so the help leaves it out.
  void add_call_feed(CLI::App& app) { app.add_option("--call-feed", arguments_.call_feed)->group(""); }

  CLI::App& command(Command which, const std::string& name, const std::string& description) {
    CLI::App* sub =
        app_.add_subcommand(name, description)->callback([this, which] { arguments_.command = which; });
    sub->add_flag("--json", arguments_.json, "Print one JSON object");
    return *sub;
  }

  template <class Enum>
  void add_list(CLI::App& app, const std::string& name, std::vector<Enum>& values, const std::string& all) {
    app.add_option_function<std::string>(
           name,
           [&values](const std::string& text) {
             for (const std::string& item : split(text, ',')) values.push_back(from_name<Enum>(item));
           },
           "Default: all")
        ->type_name(all);
  }

  void add_experiment_option(CLI::App& app, const ExperimentOption& option) {
    const auto state = [this, &option](const std::string& value) { stated_.state(option, value); };
    if (option.value_name.empty()) {
      app.add_flag_callback(
          "--" + option.name, [state] { state("yes"); }, option.description);
    } else {
      app.add_option_function<std::string>("--" + option.name, state, option.description)
          ->type_name(option.value_name)
          ->trigger_on_parse(option.is_repeatable);
    }
  }

  void add_experiment_options(CLI::App& app) {
    for (const ExperimentOption& option : experiment_options()) add_experiment_option(app, option);
    app.add_option("--experiment", experiment_file_,
                   "All of the above and k-space edits, as the window saves them")
        ->type_name("FILE.json");
  }

  void add_comparison_options(CLI::App& app) {
    app.add_option("--input", input_, "What the results were made from, which tells the side at fault")
        ->type_name("SOURCE");
    app.add_option("--reference", arguments_.reference,
                   "Your own result in a higher precision, or a folder for folders: it tells the side at "
                   "fault in any computation")
        ->type_name("SOURCE");
    app.add_option_function<std::string>(
           "--accept",
           [this](const std::string& text) {
             std::ranges::copy(conventions_named(text), std::back_inserter(arguments_.accepted));
           },
           "Conventions known to differ, such as scale,shift: each is undone, and the rest is judged")
        ->type_name("CAUSE,...");
    app.add_flag("--metrics", arguments_.metrics, "Measure NRMSE, SSIM and PSNR against the first result");
    app.add_option_function<std::string>(
           "--fit",
           [this](const std::string& text) {
             arguments_.fit = FitChoice::parse(text);
             arguments_.metrics = true;
           },
           "Take these out of each result before it is measured; the verdict stays as it is")
        ->type_name("scale,phase,shift");
  }

  void add_engines(CLI::App& app) {
    app.add_option_function<std::string>(
           "--engines,--engine", [this](const std::string& text) { arguments_.engines = expand_list(text); },
           "fftw, cuda:0, cuda:0+1, cuda:0@/path/libcufft.so.11, opencl:0, opencv, reference; "
           "on other machines gpu1/cuda:0 or node[01-64]/cuda:0")
        ->type_name("A,B,...");
    add_machine_options(app);
  }

  void add_machine_options(CLI::App& app) {
    app.add_option_function<std::string>(
           "--machine",
           [this](const std::string& text) { arguments_.machines.push_back(Machine::parse(text)); },
           "A command that ends up running fftscope-cli serve; any other NAME is an ssh host")
        ->type_name("NAME=COMMAND")
        ->trigger_on_parse();
    app.add_option("--timeout", arguments_.timeout_seconds,
                   "How long a machine that is not queued may be silent; default 20")
        ->type_name("SECONDS");
  }

  void add_engine_options(CLI::App& app) {
    add_engines(app);
    app.add_option("--repeat", arguments_.executions,
                   "Executions of each plan; default 2, but 1 when a CPU library runs")
        ->type_name("N");
  }

  void add_stage_options(CLI::App& app, const std::string& description) {
    app.add_option_function<std::string>(
           "--stage", [this](const std::string& text) { arguments_.stage = from_name<Stage>(text); },
           description)
        ->type_name("NAME");
    app.add_flag("--raw-order", arguments_.raw_order,
                 "Give the --stage in the permuted order in which several GPUs store it");
  }

  void refuse_overwriting_inputs() const {
    std::vector<std::string> inputs = arguments_.sources;
    std::vector<std::string> outputs{arguments_.output, arguments_.capture,    arguments_.report,
                                     arguments_.csv,    arguments_.screenshot, arguments_.source_file};
    if (arguments_.command == Command::convert) {
      outputs.push_back(inputs.back());
      inputs.pop_back();
    }
    inputs.insert(inputs.end(),
                  {arguments_.experiment.input, arguments_.reference, arguments_.spread, arguments_.result});
    const auto is_file = [](const std::string& word) {
      std::error_code ignored;
      return std::filesystem::is_regular_file(word, ignored);
    };
    std::ranges::copy_if(arguments_.program, std::back_inserter(inputs), is_file);
    if (arguments_.experiment.operation == Operation::convolve)
      inputs.push_back(arguments_.experiment.kernel);
    std::ranges::copy(step_sources(arguments_.experiment), std::back_inserter(inputs));
    std::ranges::copy(arguments_.results, std::back_inserter(inputs));
    for (const std::string& command : arguments_.commands)
      std::ranges::copy_if(split(command, ' '), std::back_inserter(inputs), is_file);
    if (!experiment_file_.starts_with('{')) inputs.push_back(experiment_file_);
    refuse_overwriting(inputs, outputs);
  }

  void complete_experiment() {
    if (!experiment_file_.empty())
      stated_.start_from(experiment_file_.starts_with('{') ? experiment_file_
                                                           : std::string(InputFile(experiment_file_).text()));
    Experiment& experiment = arguments_.experiment;
    arguments_.has_operation = stated_.has_operation();
    if (arguments_.command == Command::compare) {
      experiment = stated_.of_results(input_);
      return;
    }
    experiment = stated_.to_run();
    arguments_.has_operation |= describes_one_transform(experiment);
    if (!input_.empty()) experiment.input = input_;
    if (!arguments_.sources.empty()) experiment.input = arguments_.sources.front();
  }

  Program program_;
  CLI::App app_;
  Arguments arguments_;
  std::string experiment_file_;
  std::string input_;
  StatedExperiment stated_;
};

}  // namespace

std::optional<Arguments> parse_arguments(Program program, int argc, const char* const* argv) {
  return Parser(program).parse(argc, argv);
}

void set_up_machines(const Arguments& arguments, Machines& machines) {
  machines.set_timeout(std::chrono::duration<double>(arguments.timeout_seconds));
  for (const Machine& machine : arguments.machines) machines.define(machine);
  machines.connect_for(arguments.engines);
}

}  // namespace fftscope
