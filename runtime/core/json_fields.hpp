#pragma once

#include <optional>
#include <string>
#include <type_traits>

#include "runtime/core/error.hpp"
#include "runtime/core/json.hpp"

namespace kernelfarm {

/// A stored struct lists its fields once, in a function `fields(visitor, object)` that calls
/// `visitor("key", object.member)`. These two visitors turn that list into its writer and its reader.
struct FieldWriter {
  Json& json;

  template <class Value>
  void operator()(const char* key, const Value& value) const {
    json[key] = value;
  }

  template <class Value>
  void operator()(const char* key, const std::optional<Value>& value) const {
    json[key] = value ? Json(*value) : Json();
  }
};

/// A missing key keeps the member's default, so files from before a field existed still open.
/// A wrong value throws InputError, whose message starts with the keys that lead to it.
struct FieldReader {
  const Json& json;

  explicit FieldReader(const Json& object) : json(object) { require_object(json); }

  template <class Value>
  void operator()(const char* key, Value& value) const {
    try {
      const Json* field = find(key);
      if (field == nullptr) return;
      if constexpr (std::is_same_v<Value, Json>) {
        if (value.is_object()) require_object(*field);
      }
      value = field->template get<Value>();
    } catch (const Json::exception& error) {
      throw InputError(std::string(key) + ": " + json_error_text(error));
    } catch (const InputError& error) {
      throw InputError(std::string(key) + ": " + error.what());
    }
  }

  template <class Value>
  void operator()(const char* key, std::optional<Value>& value) const {
    if (find(key) != nullptr) (*this)(key, value.emplace());
  }

  [[nodiscard]] const Json* find(const char* key) const {
    const auto field = json.find(key);
    return field == json.end() || field->is_null() ? nullptr : &*field;
  }

  /// Null passes, as a missing key does.
  static void require_object(const Json& value) {
    if (value.is_object() || value.is_null()) return;
    throw InputError(std::string("type must be object, but is ") + value.type_name());
  }
};

}  // namespace kernelfarm

// NOLINTBEGIN(bugprone-macro-parentheses): the argument is a type
/// Defines to_json and from_json for `Type`. The block that follows is the body of its field list, and
/// sees `field` and `self`.
#define KERNELFARM_JSON_FIELDS(Type)                                                          \
  template <class Visitor, class Self>                                                        \
  static void fields_of_##Type(const Visitor& field, Self& self);                             \
  void to_json(Json& json, const Type& self) { fields_of_##Type(FieldWriter{json}, self); }   \
  void from_json(const Json& json, Type& self) { fields_of_##Type(FieldReader{json}, self); } \
  template <class Visitor, class Self>                                                        \
  static void fields_of_##Type(const Visitor& field, Self& self)
// NOLINTEND(bugprone-macro-parentheses)
