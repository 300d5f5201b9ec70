#include "ui/present/slides.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/compare/compare.hpp"
#include "core/report/wording.hpp"
#include "ui/model/scene_source.hpp"
#include "ui/model/verdict_words.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

Page slideOf(const Bookmark& view, const QPalette& palette, EnginePool& pool, const std::stop_token& stop) {
  DocumentState state = view.restore();
  SceneSource source{.content = view.display.content, .viewing = state.viewing};
  if (showsMeasures(state)) {
    source.results = resultsOf(state.request);
  } else if (state.mode != WindowMode::view) {
    state.request.keeps_stages = state.request.with_permuted = true;
    source.comparison = std::make_shared<const Comparison>(compare(pool, state.request, stop));
  }
  const auto scene = std::make_shared<const Scene>(source.build(stop));
  return {scene,
          view.display.viewSettings,
          qs(view.caption),
          palette,
          fontOf(Type::body),
          slideSetup,
          state.series && source.comparison ? inWindowWords(headline(*state.series)) : subtitleOf(*scene)};
}

std::string talkAsPdf(const std::vector<Bookmark>& views, const QPalette& palette, EnginePool& pool) {
  std::vector<Page> pages;
  for (const Bookmark& view : views) {
    try {
      pages.push_back(slideOf(view, palette, pool));
    } catch (const Error& error) {
      throw InputError(
          fmt::format("Slide {} cannot be drawn, so no PDF was saved: {}", pages.size() + 1, error.what()));
    }
    pages.back().number = QString("%1 / %2").arg(pages.size()).arg(views.size());
  }
  return pdfOf(pages);
}

}  // namespace fftscope::ui
