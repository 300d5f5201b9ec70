#pragma once

#include <array>
#include <complex>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

/// Numbers and names as users type and read them. Nothing here depends on the locale.
namespace fftscope {

std::string_view trimmed(std::string_view text);
std::string lower_case(std::string_view text);
/// The trimmed parts between separators, empty ones included.
std::vector<std::string> split(std::string_view text, char separator);

std::optional<std::int64_t> to_integer(std::string_view text);
/// A finite number, or nothing.
std::optional<double> to_number(std::string_view text);

/// "951", "0.012", "3e-8": at most `digits` significant digits and a bare exponent.
std::string format_number(double value, int digits = 3);
std::string format_complex(std::complex<double> value, int digits = 3);
/// A part of a whole: "3e-8 of", "12% of" or "45 times".
std::string format_share(double share);
std::string format_bytes(double bytes);
/// "1 element", "3 elements".
std::string counted(std::int64_t count, std::string_view noun);
/// "a", "a and b", "a, b and c". A long list is cut short and says so.
std::string listed(const std::vector<std::string>& items, std::string_view conjunction = "and");

/// Those that are not empty, with a space between them.
std::string sentences(std::vector<std::string> parts);

/// The position of `name` among `names`, ignoring case. The error lists the choices for `what`.
std::size_t choose_name(std::string_view name, std::span<const std::string_view> names,
                        std::string_view what);

/// Specialised beside each enum that users can name, with its `values` in order and what it is (`noun`).
template <class Enum>
struct Names;

template <class Enum>
std::string name_of(Enum value) {
  return std::string(Names<Enum>::values.at(static_cast<std::size_t>(value)));
}

template <class Enum>
Enum from_name(std::string_view name) {
  return static_cast<Enum>(choose_name(name, Names<Enum>::values, Names<Enum>::noun));
}

template <class... Text>
constexpr std::array<std::string_view, sizeof...(Text)> name_list(const Text&... names) {
  return {names...};
}

}  // namespace fftscope
