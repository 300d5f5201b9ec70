#include "core/api/c/request.hpp"

#include <fmt/format.h>

#include "core/api/c/boundary.hpp"
#include "core/api/c/buffers.hpp"
#include "core/capture/spread_file.hpp"

namespace fftscope::c_api {
namespace {

fftscope_error change_request(fftscope_request* handle,
                              const std::function<void(fftscope_request&)>& change) {
  return guarded([&] {
    fftscope_request& request = required(handle, "The request");
    try {
      change(request);
    } catch (...) {
      if (!request.failure) request.failure = std::current_exception();
      throw;
    }
  });
}

void add_array(fftscope_request& request, int role, GivenArray given) {
  if (given.name.empty()) throw InputError("The name of a buffer or a source is empty.");
  if (role != FFTSCOPE_RESULT && given.buffer && given.buffer->empty())
    throw InputError(given.name + " has no elements, so nothing can be judged by it.");
  switch (role) {
    case FFTSCOPE_RESULT: request.asked.results.push_back(std::move(given)); return;
    case FFTSCOPE_REFERENCE: request.asked.reference = std::move(given); return;
    case FFTSCOPE_INPUT:
      request.input = given.name;
      request.asked.operands.input = given.buffer.value_or(Array());
      return;
    case FFTSCOPE_KERNEL:
      // A buffer's name must not be taken for that of a built-in kernel.
      request.options.state(*experiment_option("kernel"), given.buffer ? "<" + given.name + ">" : given.name);
      request.asked.operands.kernel = given.buffer.value_or(Array());
      return;
    default: throw InputError(fmt::format("{} is not a role of an array.", role));
  }
}

void set_option(fftscope_request& request, const std::string& name, const std::string& value) {
  using Setter = void (*)(fftscope_request&, const std::string&);
  static const std::map<std::string, Setter> of_comparison{
      {"accept",
       [](fftscope_request& r, const std::string& text) {
         std::ranges::copy(conventions_named(text), std::back_inserter(r.asked.accepted));
       }},
      {"fit", [](fftscope_request& r, const std::string& text) { r.asked.fit = FitChoice::parse(text); }},
      {"metrics",
       [](fftscope_request& r, const std::string& text) {
         if (is_yes(text) && !r.asked.fit) r.asked.fit.emplace();
       }},
      {"spread", [](fftscope_request& r, const std::string& text) {
         r.asked.spread = read_spread(text);
         r.spread_file = text;
       }}};
  if (const ExperimentOption* option = experiment_option(name)) return request.options.state(*option, value);
  if (of_comparison.contains(name)) return of_comparison.at(name)(request, value);
  std::vector<std::string> names;
  for (const ExperimentOption& option : experiment_options()) names.push_back(option.name);
  for (const auto& [known, setter] : of_comparison) names.push_back(known);
  throw UnknownName(fmt::format("'{}' is not an option. The options are {}.", name, listed(names)));
}

}  // namespace

Request complete_request(const fftscope_request* request) {
  if (required(request, "The request").failure) std::rethrow_exception(request->failure);
  Request asked = request->asked;
  asked.stated = request->options.of_results(request->input);
  return asked;
}

DescribedCall described_call(const fftscope_request* request) {
  const Request call = complete_request(request);
  if (call.results.size() != 1 || !call.results.front().buffer)
    throw InputError("A call has one result, which is a buffer.");
  return {call.stated, call.operands.input, *call.results.front().buffer};
}

std::pair<ReportedCall, std::optional<DescribedCall>> reported_call(Index number,
                                                                    const fftscope_request* request,
                                                                    const char* library, const char* function,
                                                                    const char* caller, SiteTable& sites) {
  try {
    const DescribedCall described = described_call(request);
    CallSite site =
        described.site(required_text(library, "The library"), required_text(function, "The function"));
    site.place = required_text(caller, "The caller");
    return {ReportedCall{number, sites.shared(std::move(site)), described.data()}, described};
  } catch (const Error& error) {
    return {ReportedCall{.number = number, .obstacle = std::string(undescribed_call), .note = error.what()},
            std::nullopt};
  }
}

}  // namespace fftscope::c_api

fftscope_request* fftscope_request_new() {
  return fftscope::c_api::new_handle<fftscope_request>([] { return fftscope_request(); });
}

void fftscope_request_free(fftscope_request* request) { delete request; }

fftscope_error fftscope_add_buffer(fftscope_request* request, fftscope_role role, const char* name,
                                   const fftscope_buffer* buffer) {
  using namespace fftscope::c_api;
  return change_request(request, [&](fftscope_request& changed) {
    const std::string label = required_text(name, "The name of a buffer");
    add_array(changed, role, {label, array_of_buffer(buffer, label)});
  });
}

fftscope_error fftscope_add_source(fftscope_request* request, fftscope_role role, const char* source) {
  using namespace fftscope::c_api;
  return change_request(request, [&](fftscope_request& changed) {
    add_array(changed, role, {required_text(source, "The source")});
  });
}

fftscope_error fftscope_set_option(fftscope_request* request, const char* name, const char* value) {
  using namespace fftscope::c_api;
  return change_request(request, [&](fftscope_request& changed) {
    set_option(changed, required_text(name, "The name of an option"),
               required_text(value, "The value of an option"));
  });
}

void fftscope_cancel(fftscope_request* request) {
  if (request != nullptr) request->stop.request_stop();
}
