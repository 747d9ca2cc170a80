#include "space/expression.hpp"

#include <vector>

#include "core/error.hpp"
#include "space/formula.hpp"
#include "space/input.hpp"

namespace kernelfarm {
namespace {

class ListScope : public Scope {
 public:
  explicit ListScope(const std::vector<Scalar>& values) : values_(values) {}
  ScalarView value(std::size_t slot) override { return values_[slot].view(); }

 private:
  const std::vector<Scalar>& values_;
};

}  // namespace

Json evaluate_expression(std::string_view text, const Json& values, const std::string& origin) {
  Words names;
  std::vector<Scalar> scalars;
  for (const auto& [name, value] : values.items()) {
    names.push_back(name);
    scalars.push_back(scalar_of(value));
  }
  Formula formula = Formula::parse(text, names, Place(origin));
  ListScope scope(scalars);
  try {
    return json_of(formula.evaluate(scope));
  } catch (const EvaluationError& error) {
    throw InputError(error.what());
  }
}

}  // namespace kernelfarm
