#include "tests/support/drawn_pairs.hpp"

#include <fmt/format.h>

#include "tests/support/dumps.hpp"

namespace fftscope::test {
namespace {

using Change = std::pair<std::string, std::function<void(Array& a, Array& b)>>;

Change of_b(std::string name, const std::function<Array(const Array&)>& change) {
  return {std::move(name), [change](Array& /*a*/, Array& b) { b = change(b); }};
}

Change of_both(std::string name, const std::function<double(Complex)>& function) {
  return {std::move(name), [function](Array& a, Array& b) {
            for (Array* side : {&a, &b})
              *side = Array::generate(side->shape(), float32, [&](Index i) { return function((*side)[i]); });
          }};
}

std::vector<Change> changes(Dice& dice) {
  const Index place = dice.between(0, 1000);
  const double gain = dice.pick({1.000004, 1.002, 0.37});
  const double size = dice.pick({1e-5, 1e-3, 1.0});
  return {
      of_b("nothing", std::identity()),
      of_b("a gain", [=](const Array& b) { return scaled(b, gain); }),
      of_b("noise", [=](const Array& b) { return disturbed(b, size); }),
      of_b("a shift", [](const Array& b) { return rolled(b, Shape(b.rank(), 3)); }),
      of_b("a spike",
           [=](const Array& b) { return with_element(b, place % b.size(), size * magnitude_of(b).peak); }),
      of_b("a NaN", [=](const Array& b) { return with_element(b, place % b.size(), NAN); }),
      of_b("zeros",
           [](const Array& b) {
             return mapped(b, [&](Complex value, Index i) { return 4 * i < 3 * b.size() ? value : 0; });
           }),
      of_b("an offset",
           [=](const Array& b) {
             return mapped(b, [peak = magnitude_of(b).peak, size](Complex value, Index /*i*/) {
               return value + size * peak;
             });
           }),
      of_b("a lost row",
           [](const Array& b) {
             Shape shape = b.shape();
             --shape.front();
             return cropped(b, Shape(shape.size(), 0), shape);
           }),
      of_both("a logarithm", [](Complex value) { return std::log(std::abs(value)); }),
      of_both("a phase", [](Complex value) { return std::arg(value); }),
      {"nothing but rounding", [](Array& a, Array& b) {
         const Array exact = a;
         a = mapped(jittered(exact, 4), [&](Complex value, Index i) { return value - exact[i]; });
         b = mapped(b, [&](Complex value, Index i) { return value - exact[i]; });
       }}};
}

}  // namespace

DrawnPair draw_pair(Dice& dice) {
  const Shape shape = dice.coin() ? dice.shape(1, 60, 300) : dice.shape(2, 10, 20);
  const ElementType type = dice.pick({float32, complex64});
  const Array input =
      dice.coin() ? noise(shape, type, dice.between(1, 999)) : photograph(shape, type, dice.between(1, 999));
  const Experiment fft{.operation = Operation::fft, .transform = Transform::c2c};
  DrawnPair pair{"", computed(fft, {input}), converted(computed(fft, {input}, "reference"), complex64),
                 dice.coin() ? input : Array()};
  const std::vector<Change> all = changes(dice);
  const auto& [name, change] = all[dice.between(0, std::ssize(all) - 1)];
  change(pair.a, pair.b);
  for (Array* values : {&pair.a, &pair.b, &pair.input}) *values = values->with_metadata({});
  pair.description =
      fmt::format("{} in {}{}", name, format_shape(shape), pair.input.empty() ? "" : ", with the input");
  return pair;
}

api::Array for_users(const Array& values) {
  if (values.empty()) return {};
  return values.visit([&](auto elements) { return api::Array::copy_of(elements.data(), values.shape()); });
}

}  // namespace fftscope::test
