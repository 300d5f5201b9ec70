#pragma once

#include "ui/model/document_state.hpp"

/// Tracks the files behind a document, so that its verdict goes stale when one of them changes.
namespace fftscope::ui {

/// The sources that a state was read from.
std::vector<std::string> sourcesOf(const DocumentState& state);
/// Whether a source is deleted when the window closes, as is whatever was pasted or recorded in it.
bool isThrowaway(const std::string& source);
/// Stamps the files that have just been read into a state. Those that it had before keep their stamps.
void stampFiles(DocumentState& state);

/// `state` with everything that came from a file read again.
DocumentState reloaded(DocumentState state);

}  // namespace fftscope::ui
