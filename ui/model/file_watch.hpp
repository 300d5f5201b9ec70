#pragma once

#include "ui/model/document_state.hpp"

/// The files behind an opening, so that no verdict outlives a change of one.
namespace fftscope::ui {

/// The sources that an opening was read from.
std::vector<std::string> sourcesOf(const DocumentState& state);
/// What was pasted, or recorded in the window, goes when the window does.
bool isThrowaway(const std::string& source);
/// Stamps the files that an opening has just read. Those that it had before keep their stamps.
void stampFiles(DocumentState& state);

/// `state` with everything that came from a file read again.
DocumentState reloaded(DocumentState state);

}  // namespace fftscope::ui
