#pragma once

#include "core/run/engine_pool.hpp"
#include "ui/figure/page.hpp"
#include "ui/model/bookmark.hpp"

namespace fftscope::ui {

/// Loads and computes a slide, as a 16:9 page in the given colours. It is slow, and for any thread. Throws
/// Error.
Page slideOf(const Bookmark& slide, const QPalette& palette, EnginePool& pool,
             const std::stop_token& stop = {});

/// The numbered slides, as the bytes of a PDF. Throws Error.
std::string talkAsPdf(const std::vector<Bookmark>& slides, const QPalette& palette, EnginePool& pool);

}  // namespace fftscope::ui
