#pragma once

#include "core/formats/sample_decoder.hpp"
#include "core/formats/tiff_pages.hpp"

/// Which pages of a TIFF make one array, and along which axes, by what its descriptions say.
namespace fftscope {

struct TiffSeries {
  /// The pages as plain slices.
  explicit TiffSeries(std::vector<TiffPage> own_pages);

  [[nodiscard]] Index page_count() const { return element_count(shape_of({axes.begin(), axes.end() - 2})); }
  /// Makes these the axes that count the pages, slowest first, but for those of length 1.
  void set_page_axes(const std::vector<std::pair<Index, AxisRole>>& stack);
  /// Does nothing if there is no axis of that name.
  void set_spacing(std::string_view name, double spacing, std::string_view unit);
  /// Notes that the pages are not the `described` number, and so stay plain slices.
  void note_misfit(Index described);

  std::vector<TiffPage> pages;
  /// Those that count the pages, and then the rows and the columns. They count more pages than there are if
  /// only the first has a directory, and the values of the others follow its own.
  FileAxes axes;
  /// The shape of the array that tifffile or write_tiff saved, whose samples are then in their stored order.
  std::optional<Shape> written_shape;
  /// Nothing if the samples have a calibration that is no straight line.
  std::optional<Rescale> rescale = Rescale();
  std::vector<Attribute> attributes;
  /// Each is empty, or a clause that follows the file's name.
  std::string warning;
  std::string left_out;
};

/// The main pages of a file in the same folder, by its name. None if it is not there.
using PagesOfFile = std::function<std::vector<TiffPage>(const std::string& name)>;

/// Without `pages_of_file`, an OME description that names other files is passed over.
std::vector<TiffSeries> series_of(const TiffPages& pages, const PagesOfFile& pages_of_file);

/// The series' first page has a description by ImageJ.
void apply_imagej_description(TiffSeries& series);

/// What an OME description makes of a file's pages.
struct OmeImages {
  std::vector<TiffSeries> images;
  /// A clause on why there are none although there is a description.
  std::string left_out;
};
OmeImages ome_images(const std::vector<TiffPage>& pages, const PagesOfFile& pages_of_file);

/// The text between the first `opening` and the next of `closings`.
std::string_view text_after(std::string_view text, std::string_view opening, std::string_view closings);

}  // namespace fftscope
