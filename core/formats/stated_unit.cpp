#include "core/formats/stated_unit.hpp"

#include "core/formats/byte_order.hpp"
#include "core/formats/file_remarks.hpp"

namespace fftscope {

bool names_a_unit(std::string_view name) {
  const std::string last = lower_case(name.substr(name.find_last_of("._") + 1));
  return last == "unit" || last == "units";
}

Array with_stated_unit(const Array& values, const std::string& variable, const UnitTexts& texts) {
  for (const std::string& owner :
       {variable + "_", variable.substr(0, variable.rfind('.') + 1), std::string()}) {
    for (const auto& [name, text] : texts) {
      const std::string rest = name.starts_with(owner) ? lower_case(name.substr(owner.size())) : "";
      if (rest == "unit" || rest == "units")
        return with_attributes(values, {{"unit", std::string(trimmed(text))}});
    }
  }
  return values;
}

std::string text_of_characters(std::string_view bytes, std::size_t width, bool is_big_endian) {
  std::string text;
  for (; bytes.size() >= width; bytes.remove_prefix(width)) {
    const std::uint64_t code = unsigned_from(bytes.substr(0, width), is_big_endian);
    if (code == 0) continue;
    unsigned following = 0;
    for (const unsigned limit : {0x80U, 0x800U, 0x10000U}) following += width > 1 && code >= limit ? 1 : 0;
    constexpr std::array lead{0x00U, 0xC0U, 0xE0U, 0xF0U};
    text += static_cast<char>(lead.at(following) | code >> (6 * following));
    while (following-- > 0) text += static_cast<char>(0x80U | (code >> (6 * following) & 0x3FU));
  }
  return text;
}

}  // namespace fftscope
