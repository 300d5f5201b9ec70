#include "app/cli/call_feed.hpp"

#include <fstream>
#include <iostream>
#include <nlohmann/json.hpp>

#include "core/array/error.hpp"
#include "core/array/json_text.hpp"
#include "core/system/throwaway_folder.hpp"

namespace fftscope::cli {
namespace {

class CallFeed {
 public:
  explicit CallFeed(const std::string& path) : file_(path, std::ios::app) {
    if (!file_) throw InputError(path + " cannot be written.");
  }

  void start() {
    sites_.clear();
    write(nlohmann::json::array({"start"}));
  }

  void add(const Call& call, const CallSite& site, const CallSite* partner) {
    const Index own = number_of(site);
    const Index other = partner != nullptr ? number_of(*partner) : -1;
    write({"call", call.number, name_of(call.verdict), call.error, call.limit, own, other});
  }

  void print(int side, std::string_view text) {
    std::string marked;
    for (const char letter : text) {
      if (line_owner_ != side) {
        if (line_owner_) marked += '\n';
        marked += side == 0 ? "A: " : "B: ";
      }
      marked += letter;
      line_owner_ = letter == '\n' ? std::nullopt : std::optional(side);
    }
    std::cerr << marked;
  }

 private:
  Index number_of(const CallSite& site) {
    const auto [known, is_new] = sites_.try_emplace(site.text() + site.source_path, std::ssize(sites_));
    if (is_new)
      write({"site", site.function + " " + describe(site.signature), site.place,
             original_of(site.source_path).string()});
    return known->second;
  }

  void write(const nlohmann::json& line) { file_ << json_text(line) << '\n' << std::flush; }

  std::ofstream file_;
  std::map<std::string, Index> sites_;
  /// The side whose line is unfinished. Empty at the start of a line.
  std::optional<int> line_owner_;
};

}  // namespace

CallObserver call_feed(const std::string& path) {
  if (path.empty()) return {};
  const auto feed = std::make_shared<CallFeed>(path);
  return {std::bind_front(&CallFeed::start, feed), std::bind_front(&CallFeed::add, feed),
          std::bind_front(&CallFeed::print, feed)};
}

}  // namespace fftscope::cli
