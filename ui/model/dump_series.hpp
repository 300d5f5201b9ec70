#pragma once

#include "core/series/dump_folders.hpp"
#include "core/series/series_study.hpp"

namespace fftscope::ui {

struct Opening;

/// Folders of dumps, as they were when they were last listed and judged, or one or two recordings.
struct DumpSeries {
  /// What `earlier` has measured is not measured again. Throws InputError and Cancelled.
  static std::shared_ptr<const DumpSeries> judged(DumpFolders folders, Series listed,
                                                  const DumpSeries* earlier = nullptr,
                                                  const std::stop_token& stop = {});

  [[nodiscard]] const Timeline& timeline() const { return study.timeline; }
  /// The place of the step with this name, or else of the deciding one.
  [[nodiscard]] std::size_t placeOf(const std::string& name) const;

  /// Recordings are its `sides` too.
  DumpFolders folders;
  Series series;
  SeriesStudy study;
  bool isRecorded = false;
};

using DumpSeriesPtr = std::shared_ptr<const DumpSeries>;

/// Judges the folders or the recordings, and loads their deciding step, or the one with the name `step`.
void openFolders(Opening& opening, const DumpFolders& folders, const std::string& step = {});

/// Makes a step of the opening's series its request. Throws InputError if that step cannot be read.
void loadStep(Opening& opening, std::size_t step);

/// Once the user has changed what is compared, the files are no step of a series any more.
void leaveSeriesIfChanged(Opening& next, const Request& before);

}  // namespace fftscope::ui
