#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

#include "report/formats/rows.hpp"

namespace kernelfarm {

/// One parameter across all instances of a report.
struct ParameterColumn {
  static constexpr int absent = -1;

  std::string name;
  std::vector<std::string> values;
  std::vector<int> value_of;  ///< for each of Results::entries, a place in `values`, or `absent`
};

/// The first is "family", which tells instances apart as a parameter does.
std::vector<ParameterColumn> parameter_columns(const Results& results);

/// Parameters that no other instance in `rows` has all of, and of which none can be spared:
/// "tile=128x192x64 stages=5". Empty when the winner is alone.
std::string telling_parameters(const Report& report, const std::vector<ParameterColumn>& columns,
                               const Contest& contest, std::span<const Row> rows);

/// The instance's shapes, as `telling_parameters` writes them: "tile=128x192x64 cluster=2x1".
std::string shapes_text(const Json& config);

/// What was measured of one instance.
struct InstanceFigure {
  std::size_t entry;
  double value;
};

/// Each ranked run's speed, in percent of the winner's. A finalist is set against the winner's final time and
/// any other against its screening time, so that no figure mixes the two kinds.
std::vector<InstanceFigure> speeds_against_winner(const Report& report, const Contest& contest);

/// The figures of the instances that have each value of one parameter.
struct ParameterEffect {
  struct Value {
    int value;  ///< in ParameterColumn::values
    std::size_t instances;
    double median;
    double mean;
    double most;
  };

  std::size_t column;
  std::vector<Value> values;  ///< the highest `most` first
  double strength = 0;        ///< how far apart the values' figures lie
};

/// Of each parameter that takes several values, the strongest first.
std::vector<ParameterEffect> parameter_effects(const std::vector<ParameterColumn>& columns,
                                               const std::vector<InstanceFigure>& figures);

}  // namespace kernelfarm
