#include <nlohmann/json.hpp>

#include "core/array/json_text.hpp"
#include "core/engine/engine_name.hpp"
#include "core/formats/source.hpp"
#include "core/run/kernels.hpp"
#include "ui/model/bookmark.hpp"
#include "ui/model/hidden_folders.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

using Json = nlohmann::json;

constexpr int talkVersion = 2;

template <class T>
concept IsOptional = requires(T value) {
  value.has_value();
};
template <class T>
concept IsList = !std::is_same_v<T, std::string> && requires(T value) {
  value.resize(0);
};

/// Each type lists its fields once, for writing and for reading. A key that is missing keeps its default.
void fields(auto& visit, AxisChoice& axis) {
  visit("use", axis.use)("position", axis.position)("flipped", axis.flipped)("fourier", axis.fourier);
  visit("role", axis.role)("letter", axis.letter);
}

void fields(auto& visit, Edit& edit) {
  visit("kind", edit.kind)("amount", edit.amount)("upper", edit.upper)("axis", edit.axis);
  visit("points", edit.points)("seed", edit.seed)("within", edit.within);
}

void fields(auto& visit, ViewSpec& view) {
  visit("axes", view.axes)("domain", view.domain)("centered", view.centered)("three_planes",
                                                                             view.three_planes);
  visit("edits", view.edits)("zero_filling", view.zero_filling)("fill_order", view.acquisition.order);
  visit("progress", view.acquisition.progress)("motion", view.acquisition.motion);
}

void fields(auto& visit, Contrast& contrast) {
  visit("low", contrast.low)("high", contrast.high)("log", contrast.logarithmic);
}

void fields(auto& visit, ColourScale& scale) {
  visit("map", scale.map)("least", scale.least)("greatest", scale.greatest)("knee", scale.knee);
  visit("log", scale.logarithmic)("unit", scale.unit);
}

void fields(auto& visit, std::pair<Index, Index>& wave) { visit("row", wave.first)("column", wave.second); }

void fields(auto& visit, Display& display) {
  Content& content = display.content;
  visit("arrangement", content.arrangement)("stage", content.stage)("undone", content.undone);
  visit("slice", content.options.slice)("difference", content.options.difference)("combine",
                                                                                  content.options.combine);
  visit("components", content.components)("domains", content.domains)("wave", content.wave)("playing",
                                                                                            content.playing);
  visit("fit_scale", content.fit.scale)("fit_phase", content.fit.phase)("fit_shift", content.fit.shift);
  visit("execution", content.execution)("permuted", content.permuted);
  visit("error", content.errorPicture)("held_scales", content.heldScales);
  ViewSettings& viewSettings = display.viewSettings;
  visit("x", viewSettings.viewport.x)("y", viewSettings.viewport.y)("depth", viewSettings.depth)(
      "zoom", viewSettings.viewport.zoom);
  visit("contrasts", viewSettings.contrasts)("colour_map", viewSettings.colourMap)("enlarged",
                                                                                   viewSettings.enlarged);
}

void fields(auto& visit, Bookmark& bookmark) {
  visit("caption", bookmark.caption)("mode", bookmark.mode)("example", bookmark.example)("sources",
                                                                                         bookmark.sources);
  visit("experiment", bookmark.experiment)("engines", bookmark.engines)("accepted", bookmark.accepted);
  visit("titles", bookmark.titles)("executions", bookmark.executions);
  visit("view", bookmark.view)("reference", bookmark.reference)("display", bookmark.display);
  visit("stored_operands", bookmark.operandsAreStored)("given_reference", bookmark.givenReference)(
      "step", bookmark.step);
}

struct JsonWriter {
  template <class T>
  static Json written(T& value) {
    if constexpr (std::is_enum_v<std::remove_const_t<T>> || std::is_same_v<T, CauseKind>) {
      return name_of(value);
    } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<std::remove_const_t<T>, std::string>) {
      return value;
    } else if constexpr (std::is_same_v<T, Experiment>) {
      return Json::parse(experiment_to_json(value));
    } else if constexpr (IsOptional<T>) {
      return value ? written(*value) : Json();
    } else if constexpr (IsList<T>) {
      Json list = Json::array();
      for (auto& item : value) list.push_back(written(item));
      return list;
    } else if constexpr (requires { typename T::mapped_type; }) {
      Json object = Json::object();
      for (auto& [key, item] : value) object[written(key).template get<std::string>()] = written(item);
      return object;
    } else {
      JsonWriter writer;
      fields(writer, value);
      return writer.json;
    }
  }

  JsonWriter& operator()(const char* key, auto& value) {
    json[key] = written(value);
    return *this;
  }

  Json json = Json::object();
};

struct JsonReader {
  template <class T>
  static T read(const Json& json) {
    T value{};
    if constexpr (std::is_same_v<T, CauseKind>) {
      value = conventions_named(json.get<std::string>()).at(0);
    } else if constexpr (std::is_enum_v<T>) {
      value = from_name<T>(json.get<std::string>());
    } else if constexpr (std::is_arithmetic_v<T> || std::is_same_v<T, std::string>) {
      value = json.get<T>();
    } else if constexpr (std::is_same_v<T, Experiment>) {
      value = experiment_from_json(json.dump());
    } else if constexpr (IsOptional<T>) {
      if (!json.is_null()) value = read<typename T::value_type>(json);
    } else if constexpr (IsList<T>) {
      for (const Json& item : json) value.push_back(read<typename T::value_type>(item));
    } else if constexpr (requires { typename T::mapped_type; }) {
      for (const auto& item : json.items())
        value[read<typename T::key_type>(item.key())] = read<typename T::mapped_type>(item.value());
    } else {
      JsonReader reader{json};
      fields(reader, value);
    }
    return value;
  }

  template <class T>
  JsonReader& operator()(const char* key, T& value) {
    if (json.contains(key)) value = read<T>(json.at(key));
    return *this;
  }

  const Json& json;
};

std::size_t libraryMarkIn(const std::string& engine) {
  return engine.find('@', EngineName::machine_of(engine).size());
}

using PathMove = std::function<QString(const QString&)>;

/// Moves the file of a source, and that of its imaginary parts.
std::string movedSource(const std::string& source, const PathMove& moved) {
  if (source.empty() || source.starts_with(Source::pattern_prefix)) return source;
  const std::size_t items = std::min(source.find("::"), source.size());
  const std::string path = moved(qs(source.substr(0, items))).toStdString();
  constexpr std::string_view key = "imag=";
  const std::size_t found = source.find(key, items);
  const std::size_t imaginary = found == std::string::npos ? source.size() : found + key.size();
  const std::string other = source.substr(imaginary);
  // A variable of the same file has no extension, and a bare name has no folder to hide.
  const bool isFile = other.find('/') != std::string::npos && other.find('.') != std::string::npos;
  if (!isFile) return path + source.substr(items);
  const std::string otherMoved = movedSource(other, moved);
  return path + source.substr(items, imaginary - items) +
         (otherMoved.find('/') < otherMoved.find("::") ? "" : "./") + otherMoved;
}

/// Whether the names of the input and the kernel are only labels, and not paths to open.
bool hasLabelsForOperands(const Bookmark& bookmark) {
  return bookmark.operandsAreStored && bookmark.step.empty();
}

void movePaths(Bookmark& bookmark, const PathMove& moved) {
  const auto move = [&](std::string& source) { source = movedSource(source, moved); };
  std::ranges::for_each(bookmark.sources, move);
  move(bookmark.givenReference);
  if (hasLabelsForOperands(bookmark)) return;
  move(bookmark.experiment.input);
  if (!NamedKernel::parse(bookmark.experiment.kernel)) move(bookmark.experiment.kernel);
  for (ExperimentStep& step : bookmark.experiment.steps) {
    if (step.names_source()) move(step.operand);
  }
}

/// Takes the folders out of the names that are never opened.
void shortenLabels(Bookmark& bookmark) {
  for (std::string& title : bookmark.titles) {
    if (title.find('/') != std::string::npos) title = digestOf(qs(title)).toStdString();
  }
  for (std::string& engine : bookmark.engines) {
    if (const std::size_t at = libraryMarkIn(engine); at != std::string::npos)
      engine = engine.substr(0, at + 1) + short_name(engine.substr(at + 1));
  }
  if (!hasLabelsForOperands(bookmark)) return;
  for (std::string* label : {&bookmark.experiment.input, &bookmark.experiment.kernel})
    *label = short_name(*label);
  for (ExperimentStep& step : bookmark.experiment.steps) {
    if (step.names_source()) step.operand = short_name(step.operand);
  }
}

/// A library is code, and no file may make us load one.
void dropLibraries(Bookmark& bookmark) {
  for (std::string& engine : bookmark.engines) {
    const std::size_t at = libraryMarkIn(engine);
    if (at == std::string::npos) continue;
    bookmark.caption = sentences(
        {bookmark.caption, "This view was saved with " + engine +
                               ", and runs the default cuFFT until you choose that library again."});
    engine.erase(at);
  }
}

}  // namespace

std::string bookmarksToJson(const std::vector<Bookmark>& bookmarks, const QDir& folder, FolderNames names) {
  std::vector<Bookmark> portable = bookmarks;
  for (Bookmark& bookmark : portable) {
    movePaths(bookmark, [&](const QString& path) {
      const QString relative = folder.relativeFilePath(QDir::cleanPath(QFileInfo(path).absoluteFilePath()));
      return names == FolderNames::hidden ? withFoldersHidden(relative) : relative;
    });
    if (names == FolderNames::hidden) shortenLabels(bookmark);
  }
  const Json talk{{"fftscope_talk", talkVersion}, {"views", JsonWriter::written(portable)}};
  return json_text(talk, 1) + "\n";
}

std::vector<Bookmark> bookmarksFromJson(std::string_view text, const QDir& folder, const std::string& name) {
  std::vector<Bookmark> bookmarks;
  try {
    const Json talk = Json::parse(text);
    if (talk.at("fftscope_talk").get<int>() > talkVersion)
      throw InputError(name + " is a talk from a later fftscope: update this one.");
    bookmarks = JsonReader::read<std::vector<Bookmark>>(talk.at("views"));
  } catch (const Json::exception& error) {
    throw InputError(name + " is not a talk, or is damaged: " + error.what());
  }
  if (bookmarks.empty()) throw InputError(name + " is a talk without a view.");
  for (Bookmark& bookmark : bookmarks) {
    movePaths(bookmark, [&](const QString& path) { return withFoldersFound(path, folder); });
    dropLibraries(bookmark);
    double& zoom = bookmark.display.viewSettings.viewport.zoom;
    zoom = std::clamp(zoom, 1.0, 1e9);
  }
  return bookmarks;
}

}  // namespace fftscope::ui
