#include "core/capture/private_names.hpp"

#include <fmt/format.h>

#include <filesystem>

#include "core/engine/engine_name.hpp"
#include "core/engine/remote/link_status.hpp"
#include "core/formats/named_numbers.hpp"
#include "core/run/kernels.hpp"

namespace fftscope {
namespace {

/// The file or folder of a source, and the file of its imaginary parts. They may be another machine's, so the
/// text alone must tell.
void add_paths_of_source(std::string_view source, std::vector<std::string>& paths) {
  const std::size_t items = source.find("::");
  std::string_view path = source.substr(0, items);
  while (path.ends_with('/') || path.ends_with("/.")) path.remove_suffix(1);
  if (!path.empty()) paths.emplace_back(path);
  constexpr std::string_view key = "imag=";
  const std::size_t imaginary = source.find(key, items);
  if (imaginary == std::string_view::npos) return;
  // Otherwise it is another variable of the same file.
  if (const std::string_view other = source.substr(imaginary + key.size());
      other.find('.') != std::string_view::npos || other.find("::") != std::string_view::npos)
    add_paths_of_source(other, paths);
}

/// An error can name files that the user never did, such as a library that was found in their home.
void add_absolute_paths(const std::string& text, std::vector<std::string>& paths) {
  constexpr std::string_view separators = " \t\n\"'(),;:";
  for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != std::string::npos;) {
    const std::string word = text.substr(at, text.find_first_of(separators, at) - at);
    const auto starts_known = [&](const std::string& path) { return path.starts_with(word); };
    if (word.starts_with('/') && std::ranges::none_of(paths, starts_known)) add_paths_of_source(word, paths);
    at += word.size();
  }
}

/// Without its folder, such a file would be taken for something of our own.
bool is_reserved_word(const std::string& name) {
  return name == reference_engine ||
         std::ranges::count(Names<NamedKernel::Kind>::values, lower_case(name)) > 0;
}

}  // namespace

PrivateNames::PrivateNames(std::vector<std::string> sources, const std::vector<Run>& runs) {
  for (const Run& run : runs) {
    if (run.origin == Run::Origin::file) {
      sources.push_back(run.engine);
      continue;
    }
    if (const std::string machine = EngineName::machine_of(run.engine);
        machine.find('@') != std::string::npos)
      replacements_[machine] = machine.substr(machine.rfind('@') + 1);
    if (const std::string engine = EngineName::on_its_machine(run.engine);
        engine.find('@') != std::string::npos)
      sources.push_back(engine.substr(engine.find('@') + 1));
    // Messages that are quoted from ssh or a scheduler can name users and hosts.
    if (const std::size_t quotation = run.error.find(quotation_lead); quotation != std::string::npos)
      replacements_[run.error.substr(quotation)] = "";
  }
  std::vector<std::string> paths;
  for (const std::string& source : sources) add_paths_of_source(source, paths);
  for (const Run& run : runs)
    add_absolute_paths(run.label + " " + run.error.substr(0, run.error.find(quotation_lead)), paths);
  add_paths(paths);
}

void PrivateNames::add_paths(const std::vector<std::string>& paths) {
  // A name is known by its stem, since the other file of a pair has another extension.
  std::map<std::string, std::vector<std::string>> folders_by_stem;
  std::vector<std::string> folders;
  const auto add_once = [](std::vector<std::string>& list, const std::string& item) {
    if (std::ranges::count(list, item) == 0) list.push_back(item);
  };
  for (const std::string& path : paths) {
    // A dump goes by the base name of the folder that was compared.
    const auto holds_it = [&](const std::string& other) {
      return !other.ends_with('.') && path.starts_with(other + "/");
    };
    if (std::ranges::any_of(paths, holds_it)) continue;
    const std::string folder = path.substr(0, path.rfind('/') + 1);
    const std::string name = path.substr(folder.size());
    auto& own = folders_by_stem[name.substr(0, name.find('.', 1))];
    if (is_reserved_word(name)) add_once(own, "");
    add_once(own, folder);
    if (!folder.empty()) add_once(folders, folder);
  }
  for (const auto& [stem, own] : folders_by_stem) {
    for (const std::string& folder : own) {
      const auto number = std::ranges::find(folders, folder) - folders.begin() + 1;
      if (!folder.empty())
        replacements_[folder + stem] = own.size() == 1 ? stem : fmt::format("folder{}/{}", number, stem);
    }
  }
}

void PrivateNames::add_spelling(const std::function<std::string(std::string_view)>& spelled) {
  for (const auto& [name, replacement] : std::map(replacements_))
    replacements_.try_emplace(spelled(name), spelled(replacement));
}

std::string PrivateNames::removed_from(std::string_view text) const {
  const auto is_in_word = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0; };
  std::string result;
  for (std::size_t at = 0; at < text.size();) {
    const auto starts_here = [&](const auto& entry) { return text.substr(at).starts_with(entry.first); };
    const bool may_start = at == 0 || !is_in_word(text[at - 1]) || !is_in_word(text[at]);
    const auto found = may_start ? std::ranges::find_if(replacements_, starts_here) : replacements_.end();
    result += found != replacements_.end() ? found->second : text.substr(at, 1);
    at += found != replacements_.end() ? found->first.size() : 1;
  }
  return result;
}

Provenance without_private_names(Provenance provenance) {
  provenance.erase("host");
  return provenance;
}

Capture without_private_names(Capture capture) {
  Experiment& experiment = capture.experiment;
  capture.sources.insert(capture.sources.end(), {experiment.input, experiment.kernel});
  std::ranges::copy(step_sources(experiment), std::back_inserter(capture.sources));
  const PrivateNames names(std::exchange(capture.sources, {}), capture.runs);
  std::vector<std::string*> texts{&experiment.input, &experiment.kernel};
  std::vector<Array*> arrays{&capture.operands.input, &capture.operands.kernel, &capture.reference};
  for (ExperimentStep& step : experiment.steps) {
    if (step.names_source()) texts.push_back(&step.operand);
  }
  for (const auto& [source, operand] : std::exchange(capture.operands.of_steps, {}))
    arrays.push_back(&(capture.operands.of_steps[names.removed_from(source)] = operand));
  for (Run& run : capture.runs) {
    run.provenance = without_private_names(run.provenance);
    texts.insert(texts.end(), {&run.engine, &run.label, &run.error});
    for (auto& [stage, values] : run.stages) arrays.push_back(&values.values);
  }
  for (std::string* text : texts) *text = names.removed_from(*text);
  // The numbers that a file names can be about anyone, so only those stay that differ between the arrays.
  std::vector<Attribute> stated;
  for (const Array* array : arrays)
    std::ranges::copy(array->metadata().attributes, std::back_inserter(stated));
  for (Array* array : arrays) {
    ArrayMetadata metadata = array->metadata();
    std::erase_if(metadata.attributes, [&](const Attribute& own) {
      return NamedNumbers::is_named_number(own) && std::ranges::none_of(stated, [&](const Attribute& other) {
               return other.name == own.name && other != own;
             });
    });
    for (std::string& sentence : metadata.left_out) sentence = names.removed_from(sentence);
    *array = array->with_metadata(std::move(metadata));
  }
  return capture;
}

std::string program_name(std::string_view command) {
  std::string program;
  char quote = 0;
  for (std::size_t at = 0; at < command.size() && (command[at] != ' ' || quote != 0); ++at) {
    if (quote == 0 && (command[at] == '\'' || command[at] == '"')) {
      quote = command[at];
    } else if (command[at] == quote) {
      quote = 0;
    } else {
      program += command.substr(quote == 0 && command[at] == '\\' ? ++at : at, 1);
    }
  }
  return std::filesystem::path(program).filename();
}

}  // namespace fftscope
