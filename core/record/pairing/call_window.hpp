#pragma once

#include <list>
#include <unordered_set>

#include "core/record/pairing/partners.hpp"

namespace fftscope {

/// Remembers one program's inputs, in order to set `CallValues::is_zero_or_repeated`.
class SeenInputs {
 public:
  void mark(CallValues& call);

 private:
  std::unordered_set<std::uint64_t> seen_;
};

/// Calls of one program that have no partner in the other.
struct UnpairedCalls {
  void add(const CallValues& call, bool is_warm_up);
  /// A sentence on the calls of `side`; empty if there are none. `place` is that of the first.
  [[nodiscard]] std::string text(std::string_view side, const std::string& place) const;

  /// Those that come before the first pair, or whose input is zero or repeated. They bear on nothing that is
  /// not compared later.
  Index warm_ups = 0;
  Index others = 0;
  /// The first of the others, or else of the warm-ups.
  Index first = 0;
  CallSitePtr first_site;
};

/// A factor of N or √N that the two programs apply at different places.
struct MovedFactor {
  [[nodiscard]] std::string text() const;

  /// B's input to this call is A's times the factor.
  Index call = 0;
  double factor = 1;
  /// A later forward transform has shown that the other program applies it too.
  bool is_made_up_for = false;
};

/// One call of B with what stands for it in A.
struct Pairing {
  /// Empty if A has no such transform left.
  Partners partners;
  /// Between their inputs.
  double distance = HUGE_VAL;
};

/// The calls of A that wait for partners among B's. It reads ahead only as far as it must, within a bounded
/// amount of memory.
class CallWindow {
 public:
  /// `next_call` gives null after A's last call.
  explicit CallWindow(std::function<CallValuesPtr()> next_call) : next_call_(std::move(next_call)) {}

  /// Partners whose inputs are as near as `near_enough` says, or else the likeliest.
  Pairing partners_of(const CallValues& call, const std::function<double(const Partners&)>& near_enough);
  /// For partners that agree. Gives the calls of B that had claimed them, and so turn out to have none.
  std::vector<Index> take(const CallValues& call, const Partners& partners);
  /// For partners that differ. A later call that agrees with them can still take them.
  void claim(const CallValues& call, const Partners& partners);

  /// Reads the rest of A's calls if `reads_on`, and gives those that no call of B took or claimed.
  UnpairedCalls finish(bool reads_on);
  /// The first, if there is any.
  [[nodiscard]] const std::optional<MovedFactor>& moved_factor() const { return moved_factor_; }

 private:
  struct Member {
    bool is_taken = false;
    /// A later one was taken before it.
    bool was_passed_over = false;
    /// The call of B that claimed it; zero if none has.
    Index claimant = 0;
  };
  struct Entry {
    CallValuesPtr call;
    std::vector<Member> members;
  };
  /// As in MemberRun.
  struct Arrangement {
    Axes order;
    double factor = 1;
  };
  using Entries = std::list<Entry>;

  /// False if A has ended, or there is no room.
  bool read_ahead(const CallValues& wanted);
  void drop(Entries::iterator entry);
  /// A run that `is_presumed` comes next in order, and stays the partner even if it differs.
  [[nodiscard]] double factor_for(const CallValues& call, Index member, const MemberRun& run,
                                  bool is_presumed) const;
  Partners next_in_order(const CallValues& call);
  /// Each member gets the first partner within `most`, or else keeps the one that `presumed` has for it.
  Partners searched(const CallValues& call, const Partners& presumed, double most);
  std::optional<MemberRun> search_member(const CallValues& call, Index member, double most,
                                         const MemberRun* previous);
  void note_factor(const CallValues& call, const MemberRun& run);

  std::function<CallValuesPtr()> next_call_;
  Entries entries_;
  std::size_t bytes_ = 0;
  bool has_ended_ = false;
  UnpairedCalls unpaired_;
  /// Numbers of A's calls.
  Index first_taken_ = 0;
  Index last_used_ = 0;
  bool has_taken_inverse_ = false;
  /// How many calls in a row have found no partner that agrees.
  Index failures_ = 0;
  /// How the last pair of these two sites was arranged.
  std::map<std::pair<CallSitePtr, CallSitePtr>, Arrangement> arrangements_;
  std::optional<MovedFactor> moved_factor_;
};

}  // namespace fftscope
