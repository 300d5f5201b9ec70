#include "core/engine/remote/remote_engines.hpp"

#include <fmt/format.h>

#include "core/engine/engine_name.hpp"
#include "core/engine/remote/answers_json.hpp"
#include "core/engine/remote/link.hpp"

namespace fftscope {
namespace {

using remote::Topic;

/// Calls `read`, for which an answer that makes no sense is the machine's fault.
template <class Read>
auto from_machine(const std::string& machine, const Read& read) {
  const auto refuse = [&](std::string_view reason) {
    return EngineError(
        fmt::format("An answer from {} cannot be understood ({}). Install the same release on both machines.",
                    machine, reason));
  };
  try {
    return read();
  } catch (const remote::Json::exception&) {
    throw refuse("a part of it is missing");
  } catch (const remote::ProtocolError& error) {
    throw refuse(error.what());
  }
}

template <class Answer>
Answer ask_over(std::shared_ptr<remote::Link> link, const std::string& name, Topic topic,
                remote::Json request, const remote::ArrayBytes& operands, const std::stop_token& stop) {
  remote::Exchange exchange(std::move(link), topic, std::move(request), operands);
  return from_machine(name, [&] { return exchange.receive(stop).body.get<Answer>(); });
}

/// Adds the engine's machine to its label. An engine in a process of our own has none.
std::string label_of(const std::string& label, const std::string& engine) {
  const std::string machine = EngineName::machine_of(engine);
  return machine.empty() ? label : label_at(label, machine);
}

/// The server announces each stage by the keys of its arrays. Their bytes are fetched when the stage is
/// needed, unless another side has brought the same ones by then.
class RemoteFeed : public StageFeed {
 public:
  RemoteFeed(Machines& machines, const EngineJob& job, int occurrence)
      : status_(job.options.status),
        lead_(std::max(job.lead, 1)),
        store_(machines.arrays()),
        run_(run_before_start(job)) {
    remote::ArrayBytes operands;
    remote::Json request{{"engine", EngineName::on_its_machine(job.engine)},
                         {"occurrence", occurrence},
                         {"chain", remote::chain_to_json(*job.chain, *store_, operands)},
                         {"executions", job.options.executions},
                         {"reuse", static_cast<int>(job.options.reuse)},
                         {"with_permuted", job.options.with_permuted},
                         {"stages", remote::wanted_to_json(job.stages)}};

    // A preview cannot wait for a second round trip, so the server sends at once what is not held here.
    if (job.options.reuse == Reuse::kernel_and_input) {
      bytes_ = store_->newest(32);
      request["held"] = remote::Json::array();
      for (const auto& [key, bytes] : bytes_) request["held"].push_back(key);
    }
    try {
      exchange_.emplace(machines.link_to_engine(job.engine, occurrence), Topic::run, std::move(request),
                        operands);
    } catch (const EngineError& error) {
      run_.error = error.what();
    }
  }

  std::optional<Delivery> next(const std::stop_token& stop) override {
    try {
      return exchange_ ? from_machine(run_.engine, [&] { return fetch(stop); }) : std::nullopt;
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      run_.error = error.what();
      exchange_.reset();
      return std::nullopt;
    }
  }

  [[nodiscard]] Run summary() const override { return run_; }

 private:
  std::optional<Delivery> fetch(const std::stop_token& stop) {
    while (exchange_->has_message() || (announced_.empty() && !ended_)) take(exchange_->receive(stop));
    if (announced_.empty()) return std::nullopt;
    for (std::size_t ahead = 0; ahead < std::min(lead_, announced_.size()); ++ahead) {
      for (const remote::ArrayKey& key : remote::keys_of_stage(announced_[ahead])) find_or_ask(key);
    }
    const std::vector<remote::ArrayKey> keys = remote::keys_of_stage(announced_.front());
    while (std::ranges::any_of(keys, [&](const remote::ArrayKey& key) { return !bytes_.contains(key); }))
      take(exchange_->receive(stop));
    auto [stage, values] = remote::stage_from_json(announced_.front(), bytes_);
    for (const remote::ArrayKey& key : keys) bytes_.erase(key);
    announced_.pop_front();
    exchange_->send(Topic::taken);
    return Delivery{stage, std::move(values)};
  }

  void find_or_ask(const remote::ArrayKey& key) {
    if (bytes_.contains(key)) return;
    if (Storage held = store_->find(key)) {
      bytes_[key] = std::move(held);
    } else if (asked_.insert(key).second) {
      exchange_->send(Topic::want, key);
    }
  }

  void take(remote::Message message) {
    if (message.topic == Topic::status) return status_(message.body.get<std::string>());
    if (message.topic == Topic::array) {
      store_->add(message.key, bytes_[message.key] = message.bytes);
      asked_.erase(message.key);
      return;
    }
    remote::read_summary(message.body.at("run"), run_);
    run_.label = label_of(run_.label, run_.engine);
    ended_ = message.topic != Topic::stage;
    if (!ended_) announced_.push_back(std::move(message.body.at("stage")));
  }

  std::function<void(const std::string&)> status_;
  std::size_t lead_;
  std::shared_ptr<remote::ArrayStore> store_;
  Run run_;
  std::optional<remote::Exchange> exchange_;
  std::deque<remote::Json> announced_;
  remote::ArrayBytes bytes_;
  std::set<remote::ArrayKey> asked_;
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<StageFeed> remote_feed(Machines& machines, const EngineJob& job, int occurrence) {
  return std::make_unique<RemoteFeed>(machines, job, occurrence);
}

void offer_to_machines(const Machines& machines, const Array& stage) { machines.arrays()->add(stage); }

std::string remote_label(Machines& machines, const std::string& engine, const std::stop_token& stop) {
  return label_of(ask_over<std::string>(machines.link_to_engine(engine), engine, Topic::label,
                                        {{"engine", EngineName::on_its_machine(engine)}}, {}, stop),
                  engine);
}

BenchResult remote_bench(Machines& machines, const std::string& engine, const Chain& chain, int runs,
                         const std::stop_token& stop) {
  remote::ArrayBytes operands;
  remote::Json request{{"engine", EngineName::on_its_machine(engine)},
                       {"chain", remote::chain_to_json(chain, *machines.arrays(), operands)},
                       {"runs", runs}};
  auto result = ask_over<BenchResult>(machines.link_to_engine(engine), engine, Topic::bench,
                                      std::move(request), operands, stop);
  result.engine = engine;
  result.label = label_of(result.label, engine);
  return result;
}

Devices remote_devices(const Machines& machines, const std::string& machine, const std::stop_token& stop) {
  return ask_over<Devices>(machines.link(machine), machine, Topic::devices, {}, {}, stop);
}

std::vector<OpenClDevice> remote_opencl_devices() {
  Machines own;
  // A driver that hangs must not hold up a run that may never use it.
  own.set_timeout(std::chrono::seconds(3));
  return ask_over<std::vector<OpenClDevice>>(own.link_to_engine("opencl"), "opencl", Topic::opencl, {}, {},
                                             {});
}

}  // namespace fftscope
