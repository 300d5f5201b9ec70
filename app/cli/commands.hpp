#pragma once

#include <nlohmann/json.hpp>

#include "app/arguments.hpp"
#include "core/series/series_study.hpp"

namespace fftscope::cli {

using Json = nlohmann::ordered_json;

inline constexpr int error_status = 2;

/// A command's result, in both forms.
struct Outcome {
  std::string text;
  Json json;
  int status = 0;
  /// Set if something failed but the rest is still worth printing.
  std::string error;
};

Outcome run(const Arguments& arguments);
Outcome compare(const Arguments& arguments);
Outcome replay(const Arguments& arguments);
Outcome sweep(const Arguments& arguments);
Outcome bench(const Arguments& arguments);
/// Adds how near each later result is to the first. If they cannot be measured, the verdict still stands.
void add_metrics(const Study& study, const FitChoice& choice, Outcome& outcome);

Outcome info(const Arguments& arguments);
Outcome convert(const Arguments& arguments);
Outcome devices(const Arguments& arguments);

int status_of(Verdict verdict);
Json study_json(const Study& study);
/// That of the deciding step, under the verdict of the whole series.
Json series_json(const SeriesStudy& series);
void add_timeline(Json& json, const Timeline& timeline);
Json timings_json(const Timings& timings);

/// Inputs are mapped, so a result may be printed or saved only if none of them has changed. Throws
/// InputError.
void refuse_changed_files();

/// Replaces the progress line on standard error, if that is a terminal.
void show_progress(const std::string& text);

}  // namespace fftscope::cli
