#include "core/engine/remote/server.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <unistd.h>

#include "core/engine/engine_name.hpp"
#include "core/engine/remote/answers_json.hpp"
#include "core/engine/remote/link.hpp"
#include "core/run/stage_feed.hpp"

namespace fftscope {
namespace {

/// The server's side of one exchange. Its work runs on a thread of its own.
class ServedExchange {
 public:
  ServedExchange(remote::Message request, remote::ArrayBytes operands, std::shared_ptr<EnginePool> pool,
                 std::shared_ptr<remote::MessageWriter> writer)
      : request_(std::move(request)),
        operands_(std::move(operands)),
        pool_(std::move(pool)),
        writer_(std::move(writer)) {}

  void work() {
    try {
      send(remote::Topic::answer, answer());
    } catch (const remote::Json::exception&) {
      send(remote::Topic::error,
           "The server cannot understand the request. Install the same release on both machines.");
    } catch (...) {
      send(remote::Topic::error, message_of(std::current_exception()));
    }
  }

  void send_array(const remote::ArrayKey& key) {
    const std::scoped_lock lock(mutex_);
    for (const remote::ArrayBytes& stage : untaken_) {
      if (stage.contains(key))
        return writer_->send({remote::Topic::array, request_.exchange, {}, key, stage.at(key)});
    }
    throw remote::ProtocolError("it asks for an array that was not announced");
  }

  void release_stage() {
    const std::scoped_lock lock(mutex_);
    if (!untaken_.empty()) untaken_.pop_front();
    taken_.notify_all();
  }

  void cancel() { stop_.request_stop(); }

 private:
  void send(remote::Topic topic, remote::Json body) {
    writer_->send({topic, request_.exchange, std::move(body)});
  }

  [[nodiscard]] std::string engine() const {
    auto name = request_.body.at("engine").get<std::string>();
    if (!EngineName::parse(name).machine.empty()) throw InputError("A server runs only its own engines.");
    return name;
  }

  Chain chain() { return remote::chain_from_json(request_.body.at("chain"), std::exchange(operands_, {})); }

  [[nodiscard]] int count(const char* name, int least, int most = std::numeric_limits<int>::max()) const {
    return static_cast<int>(remote::bounded(request_.body.at(name), least, most));
  }

  remote::Json answer() {
    switch (request_.topic) {
      case remote::Topic::devices: return Devices::find();
      case remote::Topic::opencl: return opencl_devices();
      case remote::Topic::label: return engine_label(*pool_, engine(), stop_.get_token());
      case remote::Topic::bench:
        return run_bench(*pool_, engine(), chain(), count("runs", 1), stop_.get_token());
      default: return run();
    }
  }

  remote::Json run() {
    const remote::Json& body = request_.body;
    EngineJob job{engine(),
                  std::make_shared<const Chain>(chain()),
                  {.executions = count("executions", 1),
                   .reuse = static_cast<Reuse>(count("reuse", 0, static_cast<int>(Reuse::kernel_and_input))),
                   .with_permuted = body.at("with_permuted").get<bool>()}};
    job.lead = 1;
    job.options.status = [writer = writer_, number = request_.exchange](const std::string& text) {
      writer->send({remote::Topic::status, number, text});
    };
    job.stages = remote::wanted_from_json(body.at("stages"), *job.chain);
    auto held = body.value("held", std::set<remote::ArrayKey>());
    const auto feed = started_feed(*pool_, job, count("occurrence", 0));
    while (const auto delivery = feed->next(stop_.get_token())) {
      remote::ArrayBytes arrays;
      remote::Json stage = remote::stage_to_json(delivery->stage, delivery->values, arrays);
      keep_until_taken(arrays);
      for (const auto& [key, bytes] : arrays) {
        if (body.contains("held") && held.insert(key).second) send_array(key);
      }
      send(remote::Topic::stage,
           {{"stage", std::move(stage)}, {"run", remote::summary_to_json(feed->summary())}});
    }
    return {{"run", remote::summary_to_json(feed->summary())}};
  }

  /// One round of stages may wait for the client, which bounds the memory of many rounds.
  void keep_until_taken(const remote::ArrayBytes& arrays) {
    std::unique_lock lock(mutex_);
    taken_.wait(lock, stop_.get_token(), [&] { return untaken_.size() < Names<Stage>::values.size(); });
    throw_if_stopped(stop_.get_token());
    untaken_.push_back(arrays);
  }

  remote::Message request_;
  remote::ArrayBytes operands_;
  std::shared_ptr<EnginePool> pool_;
  std::shared_ptr<remote::MessageWriter> writer_;
  std::stop_source stop_;
  std::mutex mutex_;
  std::condition_variable_any taken_;
  std::deque<remote::ArrayBytes> untaken_;
};

class Server {
 public:
  Server(int input, Descriptor output)
      : input_(input),
        writer_(std::make_shared<remote::MessageWriter>(
            std::move(output), [stop = closed_]() mutable { stop.request_stop(); })) {}
  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;
  ~Server() {
    for (const auto& [number, exchange] : exchanges_) exchange->cancel();
  }

  /// Throws Cancelled when the link has closed.
  [[noreturn]] void run() {
    for (;;) take(remote::read_message([this](std::span<std::byte> target) { read(target); }));
  }

 private:
  void read(std::span<std::byte> target) {
    constexpr int most_silent_seconds = 300;
    for (int silent_seconds = 0; !target.empty();) {
      throw_if_stopped(closed_.get_token());
      if (pollfd stream{input_, POLLIN}; poll(&stream, 1, 1000) <= 0) {
        if (++silent_seconds > most_silent_seconds)
          throw Error("The client has been silent for five minutes.");
        continue;
      }
      const ssize_t count = ::read(input_, target.data(), target.size());
      if (count <= 0) throw Cancelled();
      target = target.subspan(count);
      silent_seconds = 0;
      send_pong();
    }
  }

  /// Answering only what arrives proves both directions, even while a large operand holds up the pings.
  void send_pong() {
    const auto now = std::chrono::steady_clock::now();
    if (now - last_pong_ < std::chrono::milliseconds(100)) return;
    last_pong_ = now;
    writer_->send({remote::Topic::pong});
  }

  void take(remote::Message message) {
    switch (message.topic) {
      case remote::Topic::ping: return;
      case remote::Topic::operand:
        if (operands_.size() == remote::most_operands)
          throw remote::ProtocolError("it holds too many operands");
        operands_[message.key] = message.bytes;
        return;
      case remote::Topic::forget: operands_.erase(message.body.get<remote::ArrayKey>()); return;
      case remote::Topic::run:
      case remote::Topic::bench:
      case remote::Topic::label:
      case remote::Topic::opencl:
      case remote::Topic::devices: return open(std::move(message));
      case remote::Topic::want: return exchange_of(message).send_array(message.body.get<remote::ArrayKey>());
      case remote::Topic::taken: return exchange_of(message).release_stage();
      case remote::Topic::close:
        exchange_of(message).cancel();
        exchanges_.erase(message.exchange);
        return;
      default: throw remote::ProtocolError("it holds a server's message");
    }
  }

  void open(remote::Message request) {
    constexpr std::size_t most_exchanges = 256;
    if (exchanges_.size() == most_exchanges || exchanges_.contains(request.exchange))
      throw remote::ProtocolError("it opens too many exchanges");
    auto& exchange = exchanges_[request.exchange];
    exchange = std::make_shared<ServedExchange>(std::move(request), operands_, pool_, writer_);
    std::thread([exchange] { exchange->work(); }).detach();
  }

  ServedExchange& exchange_of(const remote::Message& message) {
    const auto found = exchanges_.find(message.exchange);
    if (found == exchanges_.end()) throw remote::ProtocolError("it continues an exchange that is not open");
    return *found->second;
  }

  int input_;
  std::stop_source closed_;
  std::shared_ptr<remote::MessageWriter> writer_;
  std::shared_ptr<EnginePool> pool_ = std::make_shared<EnginePool>();
  remote::ArrayBytes operands_;
  std::map<std::uint64_t, std::shared_ptr<ServedExchange>> exchanges_;
  std::chrono::steady_clock::time_point last_pong_;
};

void serve_engines(const Descriptor& input, Descriptor output) {
  const auto garbled = [](std::string_view reason) {
    return Error(fmt::format("The stream to the server is garbled: {}.", reason));
  };
  // The newline ends whatever a shell has printed. If the link has closed already, reading finds that out.
  dprintf(output.number(), "\n%s%d, release %s\n", std::string(remote::greeting).c_str(),
          remote::protocol_version, FFTSCOPE_VERSION);
  try {
    Server(input.number(), std::move(output)).run();
  } catch (const Cancelled&) {
    return;
  } catch (const remote::ProtocolError& error) {
    throw garbled(error.what());
  } catch (const remote::Json::exception&) {
    throw garbled("a part of a message is missing");
  }
}

}  // namespace

void serve_engines_on_standard_streams() {
  Descriptor stream(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3));
  dup2(STDERR_FILENO, STDOUT_FILENO);
  serve_engines(Descriptor(STDIN_FILENO), std::move(stream));
}

}  // namespace fftscope
