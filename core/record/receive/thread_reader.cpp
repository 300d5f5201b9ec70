#include "core/record/receive/thread_reader.hpp"

#include <nlohmann/json.hpp>
#include <thread>

#include "core/array/error.hpp"
#include "core/array/rearrange.hpp"
#include "core/formats/samples.hpp"
#include "core/record/described_call.hpp"
#include "core/run/experiment_options.hpp"

namespace fftscope {
namespace {

using record::Message;

constexpr std::chrono::microseconds gpu_polling(200);
constexpr std::size_t most_scratches = 16;

/// Lets the call go on, with `output` as `Real` unless that is empty.
template <class Real>
void send_reply(const RecorderSocket& socket, const Array& output) {
  std::vector<Real> parts;
  if (!output.empty())
    as_components(output).visit([&](auto given) {
      parts.resize(given.size());
      std::ranges::transform(given, parts.begin(),
                             [](auto part) { return static_cast<Real>(std::real(part)); });
    });
  socket.send_value(parts.empty() ? record::Reply::keep_output : record::Reply::replace_output);
  socket.send(std::as_bytes(std::span(parts)));
}

/// A call in half precision is let go at once.
WaitingCall waiting_on(const std::shared_ptr<RecorderSocket>& socket, Index part_bytes) {
  if (part_bytes < static_cast<Index>(sizeof(float))) {
    send_reply<float>(*socket, {});
    return {};
  }
  const auto reply = part_bytes == sizeof(float)    ? send_reply<float>
                     : part_bytes == sizeof(double) ? send_reply<double>
                                                    : send_reply<long double>;
  return WaitingCall([socket, reply](const Array& output) { reply(*socket, output); });
}

struct ReceivedBytes {
  /// Null if there was no memory for them.
  Storage storage;
  std::int64_t count = 0;
};

std::optional<ReceivedBytes> receive_bytes(RecorderSocket& socket, std::int64_t count) {
  ReceivedBytes bytes{.count = count};
  try {
    bytes.storage = allocate_host(std::max<std::int64_t>(count, 1));
  } catch (const OutOfMemory&) {
    socket.discard(count);
    return bytes;
  }
  return socket.receive({bytes.storage.get(), static_cast<std::size_t>(count)}) ? std::optional(bytes)
                                                                                : std::nullopt;
}

Array described_array(const nlohmann::json& json, const ReceivedBytes& bytes) {
  const SampleType type = SampleType::named(json.at("type").get<std::string>());
  const auto shape = json.at("shape").get<Shape>();
  if (!bytes.storage) throw OutOfMemory("The call's arrays do not fit into memory.");
  if (element_count(shape) * type.bytes() != bytes.count)
    throw InputError("The call's arrays have another size than it states.");
  return decode_samples(bytes.storage, 0, shape, type);
}

DescribedCall described_in(const nlohmann::json& json, const std::array<ReceivedBytes, 2>& arrays) {
  StatedExperiment options;
  for (const auto& [name, value] : json.at("options").items()) {
    const ExperimentOption* option = experiment_option(name);
    if (option == nullptr) throw InputError("The call has the unknown option " + name + ".");
    options.state(*option, value.get<std::string>());
  }
  return {options.of_results("the input"), described_array(json.at("input"), arrays[0]),
          described_array(json.at("output"), arrays[1])};
}

}  // namespace

std::optional<ReportedCall> ThreadReader::next() {
  while (!finished_) {
    if (auto call = queued_.collect(!is_open_ && program_.has_ended)) {
      finish(std::move(*call));
    } else if (is_open_) {
      if (queued_.empty() || socket_->has_news_within(gpu_polling)) is_open_ = read_message();
    } else if (queued_.empty()) {
      break;
    } else {
      // A thread can end before the GPU has done its work.
      std::this_thread::sleep_for(gpu_polling);
    }
  }
  return std::exchange(finished_, std::nullopt);
}

bool ThreadReader::read_message() {
  Message message{};
  if (!socket_->receive_value(message) || message > Message::memory_request) return false;
  if (message == Message::described_call) return read_described_call();
  if (message != Message::memory_request) return read_native_call(message);
  std::int64_t bytes = 0;
  if (!socket_->receive_value(bytes)) return false;
  socket_->send_value(memory_->add(bytes));
  return true;
}

bool ThreadReader::read_array(NativeCall& call, record::Side side) {
  const auto bytes = receive_bytes(*socket_, static_cast<std::int64_t>(call.local_bytes(side)));
  if (!bytes) return false;
  try {
    if (bytes->storage) call.decode(side, bytes->storage);
    if (bytes->storage) return true;
  } catch (const OutOfMemory&) {
    call.arrays = {};
  }
  call.obstacle = reason_for(record::Unjudged::no_memory);
  return true;
}

bool ThreadReader::read_native_call(Message message) {
  NativeCall call;
  if (!socket_->receive_value(call.start) || !is_sound(call.start, message != Message::call_without_arrays) ||
      !socket_->receive_text(call.stack))
    return false;
  if (message == Message::queued_call) {
    record::QueuedCopies copies;
    return socket_->receive_value(copies) && queued_.add(std::move(call), copies);
  }
  record::CallEnd end;
  const bool has_arrays = message == Message::call;
  const bool is_whole = (!has_arrays || read_array(call, record::input_side)) &&
                        socket_->receive_value(end) &&
                        (!has_arrays || end.status != 0 || read_array(call, record::output_side));
  if (is_whole) call.end = end;
  if (is_whole && has_arrays && end.status == 0 && call.start.waits_for_reply)
    call.waiting = waiting_on(socket_, bytes_of(call.start.signature.number));
  finish(std::move(call));
  return is_whole;
}

void ThreadReader::finish(NativeCall call) {
  if (call.start.share.ranks > 0) {
    if (auto whole = program_.distributed.add(std::move(call)))
      finished_ = reported(std::move(*whole), program_.sites);
    return;
  }
  const bool may_have_changed = call.end && call.end->input_after != 0;
  const std::uint64_t input = may_have_changed || !scratches_.empty() ? call.hash(record::input_side) : 0;
  for (const Scratch& scratch : scratches_) {
    if (scratch.address == call.start.input_address && scratch.hash == input)
      call.destroyed_by = scratch.call;
  }
  if (may_have_changed && call.end->input_after != input && !call.start.misuse.has_other_placement)
    scratches_.push_back({call.start.input_address, call.end->input_after, call.start.number});
  if (scratches_.size() > most_scratches) scratches_.pop_front();
  finished_ = reported(std::move(call), program_.sites);
}

bool ThreadReader::read_described_call() {
  ReportedCall call;
  std::string description;
  std::string stack;
  if (!socket_->receive_value(call.number) || !socket_->receive_text(description) ||
      !socket_->receive_text(stack))
    return false;
  std::array<ReceivedBytes, 2> arrays;
  for (ReceivedBytes& bytes : arrays) {
    const auto received = socket_->receive_value(bytes.count) && bytes.count >= 0
                              ? receive_bytes(*socket_, bytes.count)
                              : std::nullopt;
    if (!received) return false;
    bytes = *received;
  }
  std::optional<DescribedCall> described;
  Index part_bytes = 0;
  try {
    const auto json = nlohmann::json::parse(description);
    call.obstacle = json.value("unjudged", "");
    if (call.obstacle.empty()) {
      described = described_in(json, arrays);
      part_bytes = SampleType::named(json.at("output").at("type").get<std::string>()).part_bytes;
      CallSite site = described->site(json.at("library"), json.at("function"));
      site.raw_stack = std::move(stack);
      call.site = program_.sites.shared(std::move(site));
      call.data = described->data();
    }
  } catch (const std::exception&) {
    call.obstacle = undescribed_call;
    call.note = message_of(std::current_exception());
    part_bytes = 0;
  }
  if (WaitingCall waiting = program_.has_replies ? waiting_on(socket_, part_bytes) : WaitingCall()) {
    call.waiting = WaitingCall(
        [described, inner = std::make_shared<WaitingCall>(std::move(waiting))](const Array& output) {
          inner->replace_output(output.empty() ? output : described->in_own_axes(output));
        });
  }
  finished_ = std::move(call);
  return true;
}

}  // namespace fftscope
