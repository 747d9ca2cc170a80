#pragma once

#include <doctest/doctest.h>

#include "core/error.hpp"

/// Checks that `expression` throws an InputError whose message holds `text`.
#define CHECK_REFUSED(expression, text) \
  CHECK_THROWS_WITH_AS(static_cast<void>(expression), doctest::Contains(text), kernelfarm::InputError)
