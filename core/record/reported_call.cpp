#include "core/record/reported_call.hpp"

namespace fftscope {

CallSitePtr SiteTable::shared(CallSite site) {
  const std::scoped_lock lock(mutex_);
  CallSitePtr& known = sites_[{site.signature, site.norm, site.orthogonalize, site.flushes_to_zero,
                               site.function, site.provenance, site.place, site.raw_stack}];
  if (!known) known = std::make_shared<const CallSite>(std::move(site));
  return known;
}

}  // namespace fftscope
