#include "report/formats/parameters.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <unordered_map>
#include <utility>

namespace kernelfarm {
namespace {

/// What is shown as one `name=value`: a parameter, or the axes of one shape.
struct Term {
  std::string name;
  std::string text;  ///< with the winner's values
  std::vector<const ParameterColumn*> columns;
  std::vector<const ParameterColumn*> varying;
  std::vector<std::size_t> excluded;  ///< the rows whose instance differs from the winner in it
};

/// A parameter by itself, or the parameters that are the axes of one shape.
struct Shape {
  std::string name;
  std::multimap<std::size_t, std::string> by_axis;  ///< m, n, k, whatever order the family declares them in
};

/// "tile" and 0 for tile_m, and "per_block" and 1 for n_per_block.
std::optional<std::pair<std::string, std::size_t>> shape_and_axis(const std::string& parameter) {
  constexpr std::string_view axes = "mnkxyz";
  const std::size_t size = parameter.size();
  if (size < 3) return std::nullopt;
  if (const std::size_t axis = axes.find(parameter.back()); axis < axes.size() && parameter[size - 2] == '_')
    return std::pair(parameter.substr(0, size - 2), axis);
  if (const std::size_t axis = axes.find(parameter.front()); axis < axes.size() && parameter[1] == '_')
    return std::pair(parameter.substr(2), axis);
  return std::nullopt;
}

std::vector<Shape> shapes_of(const Json& config) {
  std::vector<Shape> shapes;
  for (const auto& [parameter, value] : config.items()) {
    const auto place = value.is_number_integer() ? shape_and_axis(parameter) : std::nullopt;
    if (!place || place->first == "family" || config.contains(place->first)) {
      shapes.push_back({parameter, {{0, parameter}}});
      continue;
    }
    const auto& [name, axis] = *place;
    const auto known = std::ranges::find(shapes, name, &Shape::name);
    (known != shapes.end() ? *known : shapes.emplace_back(Shape{name})).by_axis.emplace(axis, parameter);
  }
  return shapes;
}

std::string shape_text(const Shape& shape, const Json& config) {
  std::string sizes;
  for (const auto& [axis, parameter] : shape.by_axis)
    sizes += (sizes.empty() ? '=' : 'x') + plain_text(config[parameter]);
  return shape.name + sizes;
}

std::vector<Term> terms_of(const Json& config, const std::vector<ParameterColumn>& columns) {
  std::vector<Term> terms{{.name = columns.front().name, .columns = {&columns.front()}}};
  for (const Shape& shape : shapes_of(config)) {
    Term& term = terms.emplace_back(Term{shape.name, shape_text(shape, config)});
    for (const auto& [axis, parameter] : shape.by_axis)
      term.columns.push_back(&*std::ranges::find(columns, parameter, &ParameterColumn::name));
  }
  return terms;
}

std::string term_text(const Term& term, std::size_t entry) {
  if (term.varying.size() != 1) return term.text;
  const ParameterColumn& column = *term.varying[0];
  return column.name + '=' + column.values[column.value_of[entry]];
}

double spread_of(const std::vector<ParameterEffect::Value>& values, double ParameterEffect::Value::* figure) {
  const auto [least, most] = std::ranges::minmax(values, {}, figure);
  return most.*figure - least.*figure;
}

}  // namespace

std::vector<ParameterColumn> parameter_columns(const Results& results) {
  struct Places {
    std::size_t column;
    std::unordered_map<std::string, int> values;
  };
  std::vector<ParameterColumn> columns;
  std::unordered_map<std::string, Places> places;
  const std::size_t count = results.entries.size();
  for (std::size_t entry = 0; entry < count; ++entry) {
    const auto enter = [&](const std::string& name, const std::string& value) {
      const auto [place, is_new] = places.try_emplace(name, Places{columns.size()});
      if (is_new) columns.push_back({name, {}, std::vector(count, ParameterColumn::absent)});
      ParameterColumn& column = columns[place->second.column];
      const auto [number, is_new_value] = place->second.values.try_emplace(value, column.values.size());
      if (is_new_value) column.values.push_back(value);
      column.value_of[entry] = number->second;
    };
    const Record& record = results.entries[entry].record;
    enter("family", record.family);
    for (const auto& [key, value] : record.config.items()) enter(key, plain_text(value));
  }
  return columns;
}

std::string telling_parameters(const Report& report, const std::vector<ParameterColumn>& columns,
                               const Contest& contest, std::span<const Row> rows) {
  const std::size_t winner = contest.winner()->entry;
  std::vector<Term> terms = terms_of(report.record(*contest.winner()).config, columns);
  std::vector<int> differences(rows.size());
  for (Term& term : terms) {
    for (std::size_t row = 0; row < rows.size(); ++row) {
      if (rows[row].entry->record.baseline) continue;
      const std::size_t other = rows[row].entry - report.results.entries.data();
      bool differs = false;
      for (const ParameterColumn* column : term.columns) {
        if (column->value_of[other] == column->value_of[winner]) continue;
        differs = true;
        if (std::ranges::count(term.varying, column) == 0) term.varying.push_back(column);
      }
      if (!differs) continue;
      term.excluded.push_back(row);
      ++differences[row];
    }
  }
  // A term goes if others exclude the same rows. Those that exclude the fewest go first, and of two that
  // follow from each other, the one with the longer name.
  std::multimap<std::pair<std::size_t, std::size_t>, Term*> by_reach;
  for (Term& term : terms) by_reach.emplace(std::pair(term.excluded.size(), ~term.name.size()), &term);
  for (const auto& [reach, term] : by_reach) {
    if (std::ranges::any_of(term->excluded, [&](std::size_t row) { return differences[row] == 1; })) continue;
    for (const std::size_t row : term->excluded) --differences[row];
    term->excluded.clear();
  }
  // One order for all problems: the term with the most values first.
  std::multimap<std::size_t, const Term*, std::greater<>> kept;
  for (const Term& term : terms) {
    std::size_t values = 0;
    for (const ParameterColumn* column : term.varying) values += column->values.size();
    if (!term.excluded.empty()) kept.emplace(values, &term);
  }
  std::string text;
  for (const auto& [values, term] : kept) text += (text.empty() ? "" : " ") + term_text(*term, winner);
  return text;
}

std::string shapes_text(const Json& config) {
  std::string text;
  for (const Shape& shape : shapes_of(config)) {
    if (shape.by_axis.size() > 1) text += (text.empty() ? "" : " ") + shape_text(shape, config);
  }
  return text;
}

std::vector<InstanceFigure> speeds_against_winner(const Report& report, const Contest& contest) {
  std::vector<InstanceFigure> speeds;
  const Placing* winner = contest.winner();
  if (winner == nullptr || !winner->performance) return speeds;
  const std::string kind = screening_kind(report.record(*winner));
  for (const Placing& placing : contest.ranking) {
    if (!placing.performance || (!placing.final_ms && screening_kind(report.record(placing)) != kind))
      continue;
    const Performance& ours = *placing.performance;
    const Performance best = placing.final_ms ? *winner->performance : *report.run(*winner).performance;
    // A program may give a rate and no time.
    if (ours.latency_ms > 0 && best.latency_ms > 0) {
      speeds.push_back({placing.entry, 100 * best.latency_ms / ours.latency_ms});
    } else if (ours.tflops > 0 && best.tflops > 0) {
      speeds.push_back({placing.entry, 100 * ours.tflops / best.tflops});
    }
  }
  return speeds;
}

std::vector<ParameterEffect> parameter_effects(const std::vector<ParameterColumn>& columns,
                                               const std::vector<InstanceFigure>& figures) {
  using Value = ParameterEffect::Value;
  std::vector<ParameterEffect> effects;
  for (std::size_t column = 0; column < columns.size(); ++column) {
    std::map<int, std::vector<double>> by_value;
    for (const auto& [entry, figure] : figures) by_value[columns[column].value_of[entry]].push_back(figure);
    by_value.erase(ParameterColumn::absent);
    if (by_value.size() < 2) continue;
    ParameterEffect& effect = effects.emplace_back(ParameterEffect{column});
    for (const auto& [value, all] : by_value) {
      const double mean = std::reduce(all.begin(), all.end()) / static_cast<double>(all.size());
      effect.values.push_back({value, all.size(), median_of(all), mean, std::ranges::max(all)});
    }
    std::ranges::stable_sort(effect.values, std::greater(), &Value::most);
    effect.strength = spread_of(effect.values, &Value::most) + spread_of(effect.values, &Value::mean);
  }
  std::ranges::stable_sort(effects, std::greater(), &ParameterEffect::strength);
  return effects;
}

}  // namespace kernelfarm
