#include "core/report/private_html.hpp"

#include <nlohmann/json.hpp>

#include "core/array/json_text.hpp"
#include "core/capture/private_names.hpp"
#include "core/compare/request_loading.hpp"
#include "core/report/command_line.hpp"
#include "core/report/html.hpp"

namespace fftscope {
namespace {

std::string without_quotes(const std::string& quoted) { return quoted.substr(1, quoted.size() - 2); }

}  // namespace

std::string without_private_names(std::string_view html, const Comparison& comparison,
                                  std::vector<std::string> sources) {
  std::ranges::copy(sources_of(comparison), std::back_inserter(sources));
  PrivateNames names(std::move(sources), comparison.runs);
  // The command on the page may hold an experiment as JSON, quoted for a shell.
  names.add_spelling([](std::string_view name) { return without_quotes(json_text(nlohmann::json(name))); });
  names.add_spelling([](std::string_view name) {
    const std::string quoted = shell_quoted(name);
    return quoted == name ? quoted : without_quotes(quoted);
  });
  names.add_spelling(html_escaped);
  // Tags are passed over, since a picture's base64 could spell any short path.
  std::string page;
  while (!html.empty()) {
    const bool is_tag = html.starts_with('<');
    const std::string_view part = html.substr(0, is_tag ? html.find('>') : html.find('<'));
    page += is_tag ? std::string(part) : names.removed_from(part);
    html.remove_prefix(part.size());
  }
  return page;
}

}  // namespace fftscope
