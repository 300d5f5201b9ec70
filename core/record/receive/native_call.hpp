#pragma once

#include "core/record/protocol.hpp"
#include "core/record/reported_call.hpp"

namespace fftscope {

/// A call of FFTW or cuFFT, as the recorder sent it.
struct NativeCall {
  /// The shape of what this process holds of that side, with the batch first.
  [[nodiscard]] Shape local_shape(record::Side side) const;
  [[nodiscard]] std::size_t local_bytes(record::Side side) const;
  /// Takes in one side's dense values.
  void decode(record::Side side, const Storage& bytes);
  /// Of the bytes that were sent; zero if there are none.
  [[nodiscard]] std::uint64_t hash(record::Side side) const;

  record::CallStart start;
  std::string stack;
  /// Nothing if the program ended inside the call.
  std::optional<record::CallEnd> end;
  std::array<Array, 2> arrays;
  /// As they were sent. The arrays share them, unless they had to be converted.
  std::array<Storage, 2> sent_bytes;
  /// Why it has no arrays, as the end of a sentence.
  std::string obstacle;
  /// The C2R call that left this input as its scratch space; zero if none did.
  Index destroyed_by = 0;
  std::vector<Index> overlapped;
  WaitingCall waiting;
};

/// Whether the sizes and enums of a message are possible. A program with a stray pointer can send anything.
bool is_sound(const record::CallStart& start, bool has_arrays);

/// The call in the form in which it is judged, with the faults that its misuse shows.
ReportedCall reported(NativeCall call, SiteTable& sites);

/// The end of a sentence on why calls were not judged.
std::string_view reason_for(record::Unjudged reason);

}  // namespace fftscope
