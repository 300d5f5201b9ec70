#include "ui/model/data_list_model.hpp"

#include "core/engine/engine_name.hpp"
#include "core/formats/load.hpp"
#include "core/formats/source.hpp"
#include "ui/model/modes.hpp"
#include "ui/model/thumbnail.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {
namespace {

constexpr std::size_t mostListed = 10;

struct ArrayInUse : Result {
  bool isFile = false;
};

std::vector<ArrayInUse> arraysInUse(const DocumentState& state) {
  const ArrayRequest& request = state.request;
  const auto isFile = [](const std::string& source) {
    return source != "-" && !source.starts_with(Source::pattern_prefix);
  };
  const auto named = [](const std::string& source, const Array& values) {
    return Result{source,
                  source.empty()
                      ? "Input"
                      : qs(short_name(source)).section("::", 0, 0).remove("pattern:").toStdString(),
                  values};
  };
  std::vector<ArrayInUse> arrays;
  if (request.sides.empty())
    arrays.push_back({named(state.viewing.source, state.viewing.data), isFile(state.viewing.source)});
  arrays.push_back({named(request.experiment.input, request.operands.input),
                    !state.operandsAreStored && isFile(request.experiment.input)});
  for (const Result& result : resultsOf(request))
    arrays.push_back({result, !state.series && state.files.contains(result.source)});
  arrays.push_back({named(request.reference.source, request.reference.values), !state.series});
  std::erase_if(arrays, [](const ArrayInUse& array) { return array.values.empty(); });
  return arrays;
}

void makeSide(DocumentState& state, const std::string& source, std::size_t place) {
  std::vector<Side>& sides = state.request.sides;
  if (sides.empty()) addResults(state, {source});
  const auto own = std::ranges::find(sides, source, source_of);
  place = std::min(place, sides.size() - 1);
  if (own != sides.end()) return std::swap(*own, sides[place]);
  if (state.request.reference.source == source) setReference(state, {});
  sides[place] = file_run(source, load_array(source));
  state.files.insert(source);
}

void assignTo(DocumentState& state, const std::string& source, Role role) {
  std::vector<Side>& sides = state.request.sides;
  if (state.series) {
    // The arrays of a series belong together, so the file starts afresh.
    if (role == Role::reference)
      throw InputError("A series takes a folder of dumps as its reference, and not one file.");
    state = load({.sources = {source}, .engines = state.engines, .runs = role == Role::input});
    return;
  }
  if (role == Role::a || role == Role::b) {
    makeSide(state, source, role == Role::a ? 0 : 1);
  } else if (sides.empty()) {
    state = load({.sources = {source}, .engines = state.engines, .runs = true});
  } else if (role == Role::reference && state.request.reference.source == source) {
    setReference(state, {});
  } else {
    // A result cannot be judged by itself.
    std::erase_if(sides, [&](const Side& side) { return !is_live(side) && source_of(side) == source; });
    role == Role::input ? setInput(state, source) : setReference(state, source);
    if (sides.size() == 1 && role == Role::input) sides.insert(sides.begin(), std::string(reference_engine));
    if (sides.empty())
      throw InputError("That would leave nothing to judge: first use another file as A or B.");
  }
  state.example.clear();
  state.mode = state.compares ? WindowMode::compare : WindowMode::experiment;
}

}  // namespace

DataListModel::DataListModel(Document& document) : document_(document) {
  connect(&document, &Document::requestChanged, this, &DataListModel::refresh);
}

bool DataListModel::isInUse(const std::string& source) const {
  const DocumentState& state = document_.state();
  if (state.mode == WindowMode::view) return state.viewing.source == source;
  return std::ranges::count(arraysInUse(state), source, &Result::source) > 0;
}

bool DataListModel::hasRole(const std::string& source, Role role) const {
  const ArrayRequest& request = document_.request();
  if (role == Role::input) return !request.operands.input.empty() && request.experiment.input == source;
  if (role == Role::reference) return !source.empty() && request.reference.source == source;
  const std::size_t place = role == Role::a ? 0 : 1;
  return place < request.sides.size() && !is_live(request.sides[place]) &&
         source_of(request.sides[place]) == source;
}

void DataListModel::assign(const std::string& source, Role role) {
  if (role == Role::reference && document_.request().sides.empty())
    return document_.report(tr("A reference judges results: first use other files as A and B."));
  document_.amend([source, role](DocumentState& state) { assignTo(state, source, role); });
}

void DataListModel::view(const std::string& source) {
  const DocumentState& state = document_.state();
  const std::vector<Result> results = resultsOf(state.request);
  const auto result = std::ranges::find(results, source, &Result::source);
  if (state.viewing.source == source || (state.compares && result != results.end())) {
    return document_.amend(
        [place = result == results.end() ? 0 : result - results.begin()](DocumentState& next) {
          next.viewing.result = place;
          switchMode(next, WindowMode::view);
        });
  }
  if (const auto item = std::ranges::find(items_, source, &Item::source);
      item != items_.end() && item->isFile)
    document_.open([source, engines = state.engines](const ShowEarly& showEarly) {
      return load({.sources = {source}, .engines = engines}, showEarly);
    });
}

void DataListModel::refresh() {
  std::vector<ArrayInUse> arrays = arraysInUse(document_.state());
  const auto isIdle = [&](const Item& item) {
    return std::ranges::count(arrays, item.source, &Result::source) == 0;
  };
  std::erase_if(items_, [&](const Item& item) { return !item.isFile && isIdle(item); });
  for (const ArrayInUse& array : arrays) {
    auto item = std::ranges::find(items_, array.source, &Item::source);
    if (item == items_.end()) item = items_.insert(item, {array.source, qs(array.name)});
    item->description = qs(format_shape(array.values.shape()) + " " + array.values.type().name());
    item->isFile = array.isFile;
  }
  while (items_.size() > std::max(mostListed, arrays.size()))
    items_.erase(std::ranges::find_if(items_, isIdle));
  Q_EMIT changed();

  std::erase_if(arrays, [this](const ArrayInUse& array) {
    return std::ranges::find(items_, array.source, &Item::source)->drawn.lock() == array.values.storage();
  });
  if (arrays.empty()) return;
  drawing_.start([this, arrays](const LatestJob::Context& context) {
    for (const ArrayInUse& array : arrays) {
      context.deliver([this, source = array.source, drawn = std::weak_ptr(array.values.storage()),
                       picture = thumbnailOf(array.values)] {
        const auto item = std::ranges::find(items_, source, &Item::source);
        if (item == items_.end()) return;
        std::tie(item->thumbnail, item->drawn) = std::tie(picture, drawn);
        Q_EMIT changed();
      });
    }
  });
}

}  // namespace fftscope::ui
