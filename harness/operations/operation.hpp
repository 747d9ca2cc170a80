#pragma once

#include <memory>
#include <span>

#include "core/descriptor.hpp"
#include "core/json.hpp"
#include "operations/launcher.hpp"
#include "operations/verifier.hpp"
#include "operations/workload.hpp"

namespace kernelfarm {

/// One problem of GEMM, of a convolution or of a user's own operation, in one instance's types and layouts.
/// Constructors throw InputError for a problem that makes no sense.
class Operation {
 public:
  virtual ~Operation() = default;

  [[nodiscard]] const Workload& workload() const { return workload_; }

  /// Run::problem: the given keys and all that follows from them. It is itself a valid problem.
  [[nodiscard]] const Json& problem() const { return problem_; }

  /// Equal for operations with the same tensors and the same reference.
  [[nodiscard]] virtual std::string identity() const { return workload_.group + json_text(problem_); }

  /// The format in which reference() leaves an output. With fp32 sums it also leaves their norms.
  [[nodiscard]] virtual NumberFormat reference_format(const TensorSpec& /*output*/) const {
    return NumberFormat::fp32;
  }

  virtual void reference(Verifier& verifier, std::span<const verifier::TensorView> inputs,
                         std::span<const verifier::Expectation> outputs) const = 0;

  /// For a code object that follows this operation's ABI. Throws Unsupported.
  [[nodiscard]] virtual std::unique_ptr<Launcher> launcher(Device& device, const CodeObject& code,
                                                           const Descriptor& descriptor) const = 0;

  /// What a user's kernel takes after the tensors, unless its family says otherwise: name -> expression.
  [[nodiscard]] virtual Json scalars() const = 0;

 protected:
  Workload workload_;
  Json problem_ = Json::object();
};

/// All that an operation is made from.
struct OperationInput {
  const Json& declaration;  ///< Sweep::operation
  const Json& values;       ///< the instance's parameters and derived values
  const Json& problem;
  const Target& target;
  std::string family;
  std::string origin;     ///< the family's file, for errors
  Path reference_binary;  ///< for a user's own operation
};

std::unique_ptr<Operation> make_operation(const OperationInput& input);

/// Run::key for a problem of any keys: "rows512_columns1024".
std::string problem_key(const Json& problem);

/// The problem's integer `key`, which must lie in [least, 2^31), or `otherwise` when it is absent.
std::int64_t problem_integer(const Json& problem, const std::string& key, std::int64_t least,
                             std::int64_t otherwise);

}  // namespace kernelfarm
