#include "ui/present/slides.hpp"

#include <fmt/format.h>

#include "core/array/error.hpp"
#include "core/compare/compare.hpp"
#include "core/report/wording.hpp"
#include "ui/look/theme.hpp"
#include "ui/model/scene_source.hpp"
#include "ui/model/verdict_words.hpp"
#include "ui/text.hpp"

namespace fftscope::ui {

Page slideOf(const Bookmark& slide, const QPalette& palette, EnginePool& pool, const std::stop_token& stop) {
  const DocumentState state = slide.restore();
  ComparisonPtr comparison;
  if (showsVerdict(state))
    comparison = std::make_shared<const Comparison>(compare(pool, keepingAllStages(state.request), stop));
  const auto scene = std::make_shared<const Scene>(SceneSource::of(state, comparison).build(stop));
  return {scene,
          slide.display.viewSettings,
          qs(slide.caption),
          palette,
          fontOf(TextStyle::body),
          slideSetup,
          state.series && comparison ? inWindowWords(headline(*state.series)) : subtitleOf(*scene)};
}

std::string talkAsPdf(const std::vector<Bookmark>& slides, const QPalette& palette, EnginePool& pool) {
  std::vector<Page> pages;
  for (const Bookmark& slide : slides) {
    try {
      pages.push_back(slideOf(slide, palette, pool));
    } catch (const Error& error) {
      throw InputError(
          fmt::format("Slide {} cannot be drawn, so no PDF was saved: {}", pages.size() + 1, error.what()));
    }
    pages.back().number = QString("%1 / %2").arg(pages.size()).arg(slides.size());
  }
  return pdfOf(pages);
}

}  // namespace fftscope::ui
