#pragma once

#include "core/array/words.hpp"

namespace fftscope {

enum class LinkState { connecting, queued, ready, lost };

template <>
struct Names<LinkState> {
  static constexpr std::string_view noun = "state of a link";
  static constexpr auto values = name_list("connecting", "queued", "ready", "lost");
};

/// In the error of a link, what the command printed follows this.
inline constexpr std::string_view quotation_lead = " It printed: ";

struct LinkStatus {
  LinkState state = LinkState::connecting;
  /// What the scheduler said, or why the link was lost.
  std::string detail;

  bool operator==(const LinkStatus&) const = default;
};

}  // namespace fftscope
