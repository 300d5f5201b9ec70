#pragma once

#include "ui/model/opening.hpp"

/// The files behind an opening, so that no verdict outlives a change of one.
namespace fftscope::ui {

/// The sources that an opening was read from.
std::vector<std::string> sourcesOf(const Opening& opening);
/// Stamps the files that an opening has just read. Those that it had before keep their stamps.
void stampFiles(Opening& opening);

/// `opening` with everything that came from a file read again.
Opening reloaded(Opening opening);

}  // namespace fftscope::ui
