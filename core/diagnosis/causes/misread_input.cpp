#include <fmt/format.h>

#include <cstring>

#include "core/diagnosis/recompute.hpp"
#include "core/transform/exact_transform.hpp"

/// The transform was right, but it took the input's memory for something else.
namespace fftscope::causes {
namespace {

struct ScalarType {
  std::string_view name;
  std::size_t bytes;
  void (*store)(double value, std::byte* place);
  double (*load)(const std::byte* place);
};

template <class T>
constexpr ScalarType scalar_type(std::string_view name) {
  return {name, sizeof(T),
          [](double value, std::byte* place) {
            // The clamp matters only where a file's integers were rescaled as they were read.
            const auto stored = static_cast<T>(
                std::is_integral_v<T>
                    ? std::clamp<double>(
                          value, std::numeric_limits<T>::min(),
                          std::nextafter(static_cast<double>(std::numeric_limits<T>::max()) + 1, 0))
                    : value);
            std::memcpy(place, &stored, sizeof(T));
          },
          [](const std::byte* place) {
            T value{};
            std::memcpy(&value, place, sizeof(T));
            return static_cast<double>(value);
          }};
}

constexpr std::array scalar_types{scalar_type<float>("float32"),        scalar_type<double>("float64"),
                                  scalar_type<std::int64_t>("int64"),   scalar_type<std::int32_t>("int32"),
                                  scalar_type<std::uint32_t>("uint32"), scalar_type<std::int16_t>("int16"),
                                  scalar_type<std::uint16_t>("uint16"), scalar_type<std::int8_t>("int8"),
                                  scalar_type<std::uint8_t>("uint8")};

const ScalarType& stored_type(const Array& input) {
  const auto* const named = std::ranges::find(scalar_types, input.metadata().stored_as, &ScalarType::name);
  return named != scalar_types.end() ? *named
                                     : scalar_types.at(input.type().precision == Precision::f32 ? 0 : 1);
}

std::vector<std::byte> memory_of(const Array& input) {
  const ScalarType& type = stored_type(input);
  const Array parts = as_components(input);
  std::vector<std::byte> memory(parts.size() * type.bytes);
  for (Index i = 0; i < parts.size(); ++i) type.store(parts[i].real(), &memory[i * type.bytes]);
  return memory;
}

/// Past the end of the memory it finds zeros.
Array read_as(const std::vector<std::byte>& memory, const Shape& shape, const ScalarType& type, Field field) {
  const auto part = [&](std::size_t i) {
    return (i + 1) * type.bytes <= memory.size() ? type.load(&memory[i * type.bytes]) : 0;
  };
  return Array::generate(shape, {Precision::f64, field}, [&](Index i) {
    return field == Field::real ? part(i) : Complex(part(2 * i), part(2 * i + 1));
  });
}

bool has_input_to_misread(const Evidence& evidence) {
  return evidence.problem && evidence.same_shape() && evidence.stage == Stage::output;
}

/// The result can be of any size, so the reference's bounds do not suit it.
Hypothesis from_input(Evidence evidence, std::string detail, const Array& input) {
  const Problem misread(evidence.problem->experiment, {input, evidence.problem->operands.kernel});
  evidence.bounds.reset();
  return remade_as(evidence, std::move(detail), reference_stage(misread, Stage::output));
}

Array with_axes_reversed(const Array& values) {
  Axes order = all_axes(values.rank());
  std::ranges::reverse(order);
  return transposed(values, order);
}

Shape reversed_shape(const Array& values) { return {values.shape().rbegin(), values.shape().rend()}; }

}  // namespace

Hypotheses input_read_as_another_type(const Evidence& evidence) {
  Hypotheses found;
  if (!has_input_to_misread(evidence)) return found;
  const Array& input = evidence.problem->operands.input;
  const std::vector<std::byte> memory = memory_of(input);
  const auto name_of_type = [](const ScalarType& type, Field field) {
    return fmt::format("{}{}", field == Field::complex ? "complex " : "", type.name);
  };
  const double gain = evidence.actual_size.l2 / evidence.expected_size.l2;
  for (const ScalarType& type : scalar_types) {
    // Plans take floats, and a cast of the right width confuses only the sign.
    if (!type.name.starts_with("float") && type.bytes != stored_type(input).bytes) continue;
    for (const Field field : {Field::real, Field::complex}) {
      if ((&type == &stored_type(input) && field == input.type().field) ||
          (field == Field::complex && evidence.problem->is_real()))
        continue;
      const Array misread = read_as(memory, input.shape(), type, field);
      const Magnitude size = magnitude_of(converted(misread, {evidence.problem->precision(), field}));
      // By Parseval's theorem, a transform grows as its input does.
      const double octaves = std::abs(std::log2(size.l2 / magnitude_of(input).l2 / gain));
      if (size.non_finite > 0 || !(octaves < (evidence.problem->transform ? 1 : 10))) continue;
      found.push_back(from_input(
          evidence,
          fmt::format("{{B}} comes from the bytes of the input, which is {}, read as {}.",
                      name_of_type(stored_type(input), input.type().field), name_of_type(type, field)),
          misread));
    }
  }
  return found;
}

Hypotheses input_read_by_columns(const Evidence& evidence) {
  if (!has_input_to_misread(evidence) || is_flat(evidence.problem->operands.input.shape())) return {};
  const Array& input = evidence.problem->operands.input;
  const std::string detail =
      "{B} comes from the input stored in one of row-major and column-major order, and read in the other.";
  return {from_input(evidence, detail, with_axes_reversed(input.reshaped(reversed_shape(input)))),
          from_input(evidence, detail, with_axes_reversed(input).reshaped(input.shape()))};
}

Hypotheses one_long_transform(const Evidence& evidence) {
  Hypotheses found;
  if (!evidence.same_shape() || !evidence.expected.is_complex() || is_flat(evidence.shape()) ||
      evidence.stage != Stage::output || (evidence.problem && !evidence.problem->transform))
    return found;
  for (const Axes& axes : evidence.possible_axes()) {
    // The first bin of one long transform is the sum of the first bins of all members.
    const Members members(evidence.shape(), axes);
    Complex sum;
    for (Index member = 0; member < members.count(); ++member)
      sum += evidence.expected[members.ungrouped_index(member * members.size())];
    if (!(modulus(evidence.actual[0] - sum) < 1e-3 * modulus(sum))) continue;

    const Array input = inverse_dft(evidence.expected, axes);
    const auto as_one = [](const Array& values) {
      return forward_dft(values.reshaped({values.size()}), {0}).reshaped(values.shape());
    };
    const std::string detail =
        fmt::format("{{B}} is one transform of all {} elements in a row, and {{A}} is transformed along {}.",
                    input.size(), format_axes(axes));
    Evidence own = evidence;
    own.bounds.reset();
    own.axes.clear();
    for (const Array& remade : {as_one(input), with_axes_reversed(as_one(with_axes_reversed(input)))}) {
      found.push_back(remade_as(own, detail, remade));
      found.back().advice =
          "Give the plan the length of one member and the number of members, as cufftPlanMany takes them.";
    }
  }
  return found;
}

}  // namespace fftscope::causes
