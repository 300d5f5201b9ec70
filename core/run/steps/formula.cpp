#include "core/run/steps/formula.hpp"

#include <fmt/ranges.h>
#include <muParser.h>

#include "core/array/error.hpp"

namespace fftscope {
namespace {

/// Whole powers are products, as in NumPy, so that (i*kx)^2 is exactly real.
Complex complex_power(Complex base, Complex exponent) {
  constexpr double most_products = 64;
  const double power = exponent.real();
  if (exponent.imag() == 0 && power == std::floor(power) && std::abs(power) <= most_products) {
    Complex product = 1;
    for (int factors = 0; factors < std::abs(power); ++factors) product *= base;
    return power < 0 ? 1.0 / product : product;
  }
  if (exponent.imag() == 0 && base.imag() == 0 && base.real() >= 0) return std::pow(base.real(), power);
  return std::pow(base, exponent);
}

/// A negative real number that has -0 as its imaginary part would lie on the far side of a branch cut.
Complex above_the_cut(Complex z) { return {z.real(), z.imag() + 0.0}; }

constexpr std::array<std::pair<const char*, Complex (*)(Complex)>, 16> unary_functions{
    {{"abs", [](Complex z) -> Complex { return modulus(z); }},
     {"sqrt", [](Complex z) { return std::sqrt(above_the_cut(z)); }},
     {"exp", [](Complex z) { return z.imag() == 0 ? std::exp(z.real()) : std::exp(z); }},
     {"log", [](Complex z) { return std::log(above_the_cut(z)); }},
     {"sin", [](Complex z) { return std::sin(z); }},
     {"cos", [](Complex z) { return std::cos(z); }},
     {"tan", [](Complex z) { return std::tan(z); }},
     {"atan", [](Complex z) { return std::atan(z); }},
     {"sinh", [](Complex z) { return std::sinh(z); }},
     {"cosh", [](Complex z) { return std::cosh(z); }},
     {"tanh", [](Complex z) { return std::tanh(z); }},
     {"sinc",
      [](Complex z) { return z == 0.0 ? 1 : std::sin(std::numbers::pi * z) / (std::numbers::pi * z); }},
     {"sign", [](Complex z) { return z == 0.0 ? 0 : z / modulus(z); }},
     {"real", [](Complex z) -> Complex { return z.real(); }},
     {"imag", [](Complex z) -> Complex { return z.imag(); }},
     {"conj", [](Complex z) { return std::conj(z); }}}};

constexpr std::array<std::pair<const char*, Complex (*)(Complex, Complex)>, 3> binary_functions{
    {{"min", [](Complex a, Complex b) { return b.real() < a.real() ? b : a; }},
     {"max", [](Complex a, Complex b) { return b.real() > a.real() ? b : a; }},
     {"atan2", [](Complex y, Complex x) -> Complex { return std::atan2(y.real(), x.real()); }}}};

Complex truth(bool holds) { return holds ? 1 : 0; }

/// Null for any other code.
auto operator_of(mu::ECmdCode code) -> Complex (*)(Complex, Complex) {
  switch (code) {
    case mu::cmADD: return [](Complex a, Complex b) { return a + b; };
    case mu::cmSUB: return [](Complex a, Complex b) { return a - b; };
    case mu::cmMUL: return [](Complex a, Complex b) { return a * b; };
    case mu::cmDIV: return [](Complex a, Complex b) { return b.imag() == 0 ? a / b.real() : a / b; };
    case mu::cmPOW: return [](Complex a, Complex b) { return complex_power(above_the_cut(a), b); };
    case mu::cmLT: return [](Complex a, Complex b) { return truth(a.real() < b.real()); };
    case mu::cmLE: return [](Complex a, Complex b) { return truth(a.real() <= b.real()); };
    case mu::cmGT: return [](Complex a, Complex b) { return truth(a.real() > b.real()); };
    case mu::cmGE: return [](Complex a, Complex b) { return truth(a.real() >= b.real()); };
    case mu::cmEQ: return [](Complex a, Complex b) { return truth(a == b); };
    case mu::cmNEQ: return [](Complex a, Complex b) { return truth(a != b); };
    case mu::cmLAND: return [](Complex a, Complex b) { return truth(a != 0.0 && b != 0.0); };
    case mu::cmLOR: return [](Complex a, Complex b) { return truth(a != 0.0 || b != 0.0); };
    default: return nullptr;
  }
}

}  // namespace

class Formula::Compiler {
 public:
  explicit Compiler(const std::string& text) : text_(text) {
    // The library's optimiser would fold constants as real numbers, and its functions are never really
    // called.
    parser_.EnableOptimizer(false);
    parser_.ClearFun();
    parser_.ClearConst();
    parser_.DefineConst("pi", std::numbers::pi);
    const std::array names{"kx", "ky", "kz", "k", "i"};
    for (std::size_t symbol = 0; symbol < names.size(); ++symbol)
      parser_.DefineVar(names.at(symbol), &symbols_.at(symbol));
    for (auto& [name, function] : unary_)
      parser_.DefineFunUserData(
          name, +[](void*, double) { return 0.0; }, &function);
    for (auto& [name, function] : binary_)
      parser_.DefineFunUserData(
          name, +[](void*, double, double) { return 0.0; }, &function);
  }

  std::vector<Instruction> compile() {
    std::string spelled = lower_case(text_);
    // Python's power, in as many characters, so that an error's position still holds.
    for (std::size_t at = 0; (at = spelled.find("**", at)) != std::string::npos;)
      spelled.replace(at, 2, "^ ");
    try {
      parser_.SetExpr(spelled);
      parser_.Eval();
    } catch (const mu::ParserError& error) {
      refuse_as_parsed(error, spelled);
    }
    if (parser_.GetNumResults() > 1)
      refuse(text_.rfind(','),
             "A comma only separates a function's arguments, and a number needs a decimal point.");
    std::vector<Instruction> program;
    for (const mu::SToken* token = parser_.GetByteCode().GetBase(); token->Cmd != mu::cmEND; ++token) {
      refuse_chained_comparison(*token);
      translate(*token, program);
    }
    return program;
  }

 private:
  [[noreturn]] void refuse(std::size_t place, const std::string& reason) const {
    place = std::min(place, text_.size());
    throw InputError(fmt::format("The formula cannot be read at character {}, marked here: {} >>> {}. {}",
                                 place + 1, text_.substr(0, place), text_.substr(place), reason));
  }

  [[noreturn]] void refuse_as_parsed(const mu::ParserError& error, const std::string& spelled) const {
    const std::string token(trimmed(error.GetToken()));
    // The library's position is before some kinds of token, and after others.
    const std::size_t place =
        token.empty() ? spelled.size() : spelled.rfind(token, std::max(0, error.GetPos()));
    switch (error.GetCode()) {
      case mu::ecMISSING_PARENS: refuse(spelled.size(), "A closing bracket is missing.");
      case mu::ecUNEXPECTED_EOF: refuse(spelled.size(), "It ends too early.");
      case mu::ecMISSING_ELSE_CLAUSE: refuse(spelled.size(), "A choice is written as CONDITION ? A : B.");
      case mu::ecTOO_FEW_PARAMS:
      case mu::ecTOO_MANY_PARAMS: refuse(place, "This function takes another number of arguments.");
      case mu::ecUNEXPECTED_VAL:
      case mu::ecUNEXPECTED_VAR:
      case mu::ecUNEXPECTED_FUN: refuse(place, "An operator such as * is missing before this.");
      case mu::ecUNASSIGNABLE_TOKEN:
        refuse(place, "It knows kx, ky, kz, k, i, pi and the functions " + function_names() + ".");
      default: refuse(place, "This does not belong there.");
    }
  }

  static std::string function_names() {
    std::vector<std::string_view> names;
    names.reserve(std::size(unary_functions) + std::size(binary_functions));
    for (const auto& entry : unary_functions) names.emplace_back(entry.first);
    for (const auto& entry : binary_functions) names.emplace_back(entry.first);
    return fmt::format("{}", fmt::join(names, ", "));
  }

  /// The library would compare the truth of 0.1 < k with 0.3. This follows its stack, to see what each
  /// operand is.
  void refuse_chained_comparison(const mu::SToken& token) {
    const bool compares =
        token.Cmd == mu::cmLT || token.Cmd == mu::cmLE || token.Cmd == mu::cmGT || token.Cmd == mu::cmGE;
    if (token.Cmd == mu::cmIF || token.Cmd == mu::cmELSE) return;
    int operands = operator_of(token.Cmd) != nullptr ? 2 : (token.Cmd == mu::cmENDIF ? 3 : 0);
    if (token.Cmd == mu::cmFUNC) operands = token.Fun.argc;
    if (compares && is_comparison_.rbegin()[1])
      refuse(text_.find_last_of("<>"),
             "Comparisons cannot be chained: join them with &&, as in 0.1 < k && k < 0.3.");
    is_comparison_.resize(is_comparison_.size() - operands);
    is_comparison_.push_back(compares);
  }

  void translate(const mu::SToken& token, std::vector<Instruction>& program) const {
    if (const Binary binary = operator_of(token.Cmd)) return program.push_back(binary);
    switch (token.Cmd) {
      case mu::cmVAL: return program.push_back(token.Val.data2);
      case mu::cmVAR: return program.push_back(static_cast<Symbol>(token.Val.ptr - symbols_.data()));
      // Both branches are computed, and one is chosen afterwards.
      case mu::cmIF:
      case mu::cmELSE: return;
      case mu::cmENDIF: return program.push_back(Choice());
      case mu::cmFUNC: break;
      default: refuse(text_.find('='), "Nothing is assigned in a formula: compare with ==.");
    }
    if (const void* function = token.Fun.cb._pUserData) {
      program.push_back(token.Fun.argc == 1 ? Instruction(*static_cast<const Unary*>(function))
                                            : *static_cast<const Binary*>(function));
    } else if (token.Fun.cb.call_fun<1>(1.0) < 0) {
      // The only functions that are left to the library are the two signs.
      program.emplace_back(Unary([](Complex z) { return -z; }));
    }
  }

  std::string text_;
  std::array<double, 5> symbols_{};
  std::remove_const_t<decltype(unary_functions)> unary_ = unary_functions;
  std::remove_const_t<decltype(binary_functions)> binary_ = binary_functions;
  mu::Parser parser_;
  std::vector<bool> is_comparison_;
};

/// Runs a program for a whole row of kx at once.
class Formula::RowMachine {
 public:
  explicit RowMachine(std::span<const double> kx) : kx_(kx) {}

  const std::vector<Complex>& run(const std::vector<Instruction>& program, double ky, double kz) {
    ky_ = ky;
    kz_ = kz;
    depth_ = 0;
    for (const Instruction& instruction : program)
      std::visit([this](auto own) { execute(own); }, instruction);
    return stack_.front();
  }

 private:
  std::vector<Complex>& push() {
    if (depth_ == stack_.size()) stack_.emplace_back(kx_.size());
    return stack_[depth_++];
  }
  std::vector<Complex>& top() { return stack_[depth_ - 1]; }
  const std::vector<Complex>& pop() { return stack_[--depth_]; }

  void execute(double constant) { std::ranges::fill(push(), constant); }
  void execute(Symbol symbol) {
    std::ranges::transform(kx_, push().begin(), [&](double kx) -> Complex {
      switch (symbol) {
        case Symbol::kx: return kx;
        case Symbol::ky: return ky_;
        case Symbol::kz: return kz_;
        case Symbol::k: return std::sqrt(kx * kx + ky_ * ky_ + kz_ * kz_);
        case Symbol::i: break;
      }
      return {0, 1};
    });
  }
  void execute(Unary function) { std::ranges::transform(top(), top().begin(), function); }
  void execute(Binary function) {
    const std::vector<Complex>& second = pop();
    std::ranges::transform(top(), second, top().begin(), function);
  }
  void execute(Choice /*choice*/) {
    const std::vector<Complex>& otherwise = pop();
    const std::vector<Complex>& chosen = pop();
    for (std::size_t x = 0; x < kx_.size(); ++x) top()[x] = top()[x] != 0.0 ? chosen[x] : otherwise[x];
  }

  std::span<const double> kx_;
  double ky_ = 0;
  double kz_ = 0;
  std::vector<std::vector<Complex>> stack_;
  std::size_t depth_ = 0;
};

Formula::Formula(const std::string& text) : program_(Compiler(text).compile()) {}

int Formula::rank() const {
  int rank = 1;
  for (const Instruction& instruction : program_) {
    if (const auto* symbol = std::get_if<Symbol>(&instruction); symbol != nullptr && *symbol <= Symbol::kz)
      rank = std::max(rank, static_cast<int>(*symbol) + 1);
  }
  return rank;
}

Array Formula::sampled(const std::vector<std::vector<double>>& frequencies) const {
  Shape shape;
  for (const std::vector<double>& along : frequencies) shape.push_back(std::ssize(along));
  std::vector<std::vector<double>> zyx(3 - frequencies.size(), {0.0});
  zyx.insert(zyx.end(), frequencies.begin(), frequencies.end());
  ArrayBuilder result(shape, complex128);
  const Index lines = std::ssize(zyx[1]);
  parallel_for(element_count(shape) / shape.back(), grain_for(shape.back()), [&](Index begin, Index end) {
    RowMachine machine(zyx[2]);
    for (Index row = begin; row < end; ++row)
      std::ranges::copy(machine.run(program_, zyx[1][row % lines], zyx[0][row / lines]),
                        result.data<Complex>() + row * shape.back());
  });
  return std::move(result).finish();
}

}  // namespace fftscope
