#include "core/array/words.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "core/array/error.hpp"

namespace fftscope {
namespace {

template <class Number>
std::optional<Number> parse_whole_text(std::string_view text) {
  text = trimmed(text);
  if (text.starts_with('+')) text.remove_prefix(1);
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  const auto first = text.find_first_not_of(blanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (;;) {
    const auto end = text.find(separator);
    parts.emplace_back(trimmed(text.substr(0, end)));
    if (end == std::string_view::npos) return parts;
    text.remove_prefix(end + 1);
  }
}

std::optional<std::int64_t> to_integer(std::string_view text) { return parse_whole_text<std::int64_t>(text); }

std::optional<double> to_number(std::string_view text) {
  const auto value = parse_whole_text<double>(text);
  return value && std::isfinite(*value) ? value : std::nullopt;
}

std::string format_number(double value, int digits) {
  if (std::isnan(value)) return "NaN";
  if (std::isinf(value)) return value < 0 ? "-Inf" : "Inf";
  std::string text = fmt::format("{:.{}g}", value + 0.0, digits);
  const auto e = text.find('e');
  if (e == std::string::npos) return text;
  const int exponent = std::stoi(text.substr(e + 1));
  if (exponent > 0 && exponent < 5) return fmt::format("{:.0f}", value);
  return fmt::format("{}e{}", text.substr(0, e), exponent);
}

std::string format_complex(std::complex<double> value, int digits) {
  if (value.imag() == 0) return format_number(value.real(), digits);
  return fmt::format("{} {} {}i", format_number(value.real(), digits), value.imag() < 0 ? '-' : '+',
                     format_number(std::abs(value.imag()), digits));
}

std::string format_share(double share) {
  if (share >= 2) return format_number(share, 2) + " times";
  return share < 1e-3 ? format_number(share, 2) + " of" : format_number(100 * share, 2) + "% of";
}

std::string format_bytes(double bytes) {
  constexpr auto units = name_list("bytes", "KiB", "MiB", "GiB", "TiB");
  std::size_t unit = 0;
  for (; bytes >= 1024 && unit + 1 < units.size(); ++unit) bytes /= 1024;
  return fmt::format("{} {}", format_number(bytes), units.at(unit));
}

std::string counted(std::int64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

std::string listed(const std::vector<std::string>& items, std::string_view conjunction) {
  constexpr std::size_t most = 20;
  if (items.size() < 2) return items.empty() ? "" : items.front();
  if (items.size() > most) {
    return fmt::format("{} {} {} more", fmt::join(std::span(items).first(most), ", "), conjunction,
                       items.size() - most);
  }
  return fmt::format("{} {} {}", fmt::join(items.begin(), items.end() - 1, ", "), conjunction, items.back());
}

std::string sentences(std::vector<std::string> parts) {
  std::erase(parts, "");
  return fmt::format("{}", fmt::join(parts, " "));
}

std::size_t choose_name(std::string_view name, std::span<const std::string_view> names,
                        std::string_view what) {
  const auto found = std::ranges::find(names, lower_case(trimmed(name)), lower_case);
  if (found != names.end()) return found - names.begin();
  throw InputError(
      fmt::format("'{}' is not a known {}: use {}.", name, what, listed({names.begin(), names.end()}, "or")));
}

}  // namespace fftscope
