#include <fmt/format.h>

#include <map>
#include <pugixml.hpp>
#include <set>

#include "core/formats/tiff_series.hpp"

/// OME-XML gives each image a Pixels element, whose TiffData elements say which pages of which files hold its
/// planes. Every file of such a set has the whole description, and a UUID of its own.
namespace fftscope {
namespace {

/// Elements may have any prefix for their namespace.
std::vector<pugi::xml_node> xml_children(pugi::xml_node parent, std::string_view name) {
  std::vector<pugi::xml_node> found;
  for (const pugi::xml_node child : parent.children()) {
    const std::string_view own = child.name();
    if (own.substr(own.find(':') + 1) == name) found.push_back(child);
  }
  return found;
}

pugi::xml_node xml_child(pugi::xml_node parent, std::string_view name) {
  const std::vector<pugi::xml_node> found = xml_children(parent, name);
  return found.empty() ? pugi::xml_node() : found.front();
}

Index xml_count(pugi::xml_node element, const std::string& name, Index usual) {
  return std::clamp<Index>(element.attribute(name.c_str()).as_llong(usual), 0, max_elements);
}

class OmeDescription {
 public:
  OmeDescription(const std::vector<TiffPage>& pages, const PagesOfFile& pages_of_file)
      : pages_(pages), pages_of_file_(pages_of_file) {}

  OmeImages images() {
    pugi::xml_document document;
    if (!document.load_string(pages_.front().description.c_str()))
      return {.left_out =
                  "has an OME description that is not valid XML, so its pages are read as plain slices"};
    const pugi::xml_node root = xml_child(document, "OME");
    own_uuid_ = root.attribute("UUID").value();
    if (!xml_child(root, "BinaryOnly").empty()) note_missing("is part of a set that another file describes");
    std::vector<pugi::xml_node> all_pixels;
    for (const pugi::xml_node image : xml_children(root, "Image"))
      all_pixels.push_back(xml_child(image, "Pixels"));
    for (const pugi::xml_node pixels : all_pixels) {
      for (const pugi::xml_node block : xml_children(pixels, "TiffData"))
        uuids_.emplace(trimmed(xml_child(block, "UUID").child_value()));
    }
    uuids_.erase("");
    // With ::alone, a file of a set is read as plain slices, and its other planes do not count as missing.
    if (!pages_of_file_ && (!first_missing_.empty() ||
                            std::ranges::any_of(uuids_, [&](const auto& uuid) { return !is_own(uuid); })))
      return {};
    OmeImages found;
    for (const pugi::xml_node pixels : all_pixels) {
      if (auto series = first_missing_.empty() ? image_of(pixels) : std::nullopt)
        found.images.push_back(std::move(*series));
    }
    return first_missing_.empty()
               ? found
               : OmeImages{.left_out = first_missing_ + ", so only its own pages are read, as plain slices"};
  }

 private:
  std::nullopt_t note_missing(std::string clause) {
    if (first_missing_.empty()) first_missing_ = std::move(clause);
    return std::nullopt;
  }

  /// A file keeps its UUID when it is renamed.
  [[nodiscard]] bool is_own(std::string_view uuid) const {
    return uuid.empty() || (own_uuid_.empty() ? uuids_.size() == 1 : uuid == own_uuid_);
  }

  /// The pages of the file that holds a block of planes.
  const std::vector<TiffPage>& pages_for(pugi::xml_node block) {
    const pugi::xml_node file = xml_child(block, "UUID");
    const std::string_view uuid = trimmed(file.child_value());
    if (is_own(uuid)) return pages_;
    const std::string name = file.attribute("FileName").value();
    const auto [entry, is_new] = other_files_.try_emplace(name);
    if (!is_new) return entry->second;
    entry->second = pages_of_file_(name);
    pugi::xml_document other;
    if (!entry->second.empty()) other.load_string(entry->second.front().description.c_str());
    const std::string_view stated = xml_child(other, "OME").attribute("UUID").value();
    if (entry->second.empty() || (!stated.empty() && stated != uuid))
      note_missing(fmt::format("has further planes in {}, which is missing or belongs to another set",
                               short_name(name)));
    return entry->second;
  }

  std::optional<TiffSeries> image_of(pugi::xml_node pixels) {
    const std::string order = pixels.attribute("DimensionOrder").value();
    std::vector<pugi::xml_node> blocks = xml_children(pixels, "TiffData");
    if (blocks.empty() && !xml_child(pixels, "MetadataOnly").empty()) return std::nullopt;
    if (blocks.empty()) blocks.emplace_back();
    const std::vector<TiffPage>& first_file = pages_for(blocks.front());
    const Index first_page = xml_count(blocks.front(), "IFD", next_page_);
    if (order.size() != 5 || first_page >= std::ssize(first_file))
      return note_missing("lacks an image that it describes");

    // The letters after X and Y run from the fastest axis to the slowest.
    const std::string letters{order[4], order[3], order[2]};
    Shape lengths;
    std::vector<std::pair<Index, AxisRole>> stack;
    for (const char letter : letters) {
      const Index samples = letter == 'C' ? first_file[first_page].shape[0] : 1;
      lengths.push_back(std::max<Index>(1, xml_count(pixels, fmt::format("Size{}", letter), 1) / samples));
      stack.emplace_back(lengths.back(), letter == 'C' ? AxisRole::channel
                                                       : (letter == 'T' ? AxisRole::time : AxisRole::slice));
    }
    const Index count = element_count(lengths);
    std::map<Index, const TiffPage*> page_of_plane;
    for (const pugi::xml_node block : blocks) {
      const std::vector<TiffPage>& file = pages_for(block);
      Index plane = 0;
      for (std::size_t i = 0; i < letters.size(); ++i)
        plane = plane * lengths[i] +
                std::min(xml_count(block, fmt::format("First{}", letters[i]), 0), lengths[i]);
      const Index page = xml_count(block, "IFD", &file == &pages_ ? next_page_ : 0);
      const Index planes = xml_count(block, "PlaneCount", block.attribute("IFD").empty() ? count : 1);
      for (Index i = 0; i < std::min({planes, count - plane, std::ssize(file) - page}); ++i) {
        if (file[page + i].is_like(first_file[first_page])) page_of_plane[plane + i] = &file[page + i];
      }
    }
    if (std::ssize(page_of_plane) < count)
      return note_missing(
          fmt::format("has {} of the {} planes that it describes", page_of_plane.size(), count));
    std::vector<TiffPage> own;
    own.reserve(count);
    for (const auto& [plane, page] : page_of_plane) own.push_back(*page);
    next_page_ += std::ranges::count(own, "", &TiffPage::file);
    TiffSeries series(std::move(own));
    series.set_page_axes(stack);
    for (const auto& [name, key] : {std::pair("x", "PhysicalSizeX"),
                                    {"y", "PhysicalSizeY"},
                                    {"z", "PhysicalSizeZ"},
                                    {"t", "TimeIncrement"}}) {
      series.set_spacing(
          name, to_number(pixels.attribute(key).value()).value_or(0),
          pixels.attribute(fmt::format("{}Unit", key).c_str()).as_string(*name == 't' ? "s" : "µm"));
    }
    return series;
  }

  const std::vector<TiffPage>& pages_;
  const PagesOfFile& pages_of_file_;
  std::string own_uuid_;
  /// Of all the files that the description names.
  std::set<std::string> uuids_;
  std::map<std::string, std::vector<TiffPage>> other_files_;
  /// Where an image starts that names no page.
  Index next_page_ = 0;
  /// The first thing that is described and not there.
  std::string first_missing_;
};

}  // namespace

OmeImages ome_images(const std::vector<TiffPage>& pages, const PagesOfFile& pages_of_file) {
  const std::string_view text = trimmed(pages.front().description);
  const bool is_ome =
      text.find("<OME") != std::string_view::npos || text.find(":OME ") != std::string_view::npos;
  return is_ome && text.starts_with('<') ? OmeDescription(pages, pages_of_file).images() : OmeImages();
}

}  // namespace fftscope
