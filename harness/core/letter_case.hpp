#pragma once

#include <string>

namespace kernelfarm {

/// Changes only the letters of ASCII.
inline std::string lower_case(std::string text) {
  for (char& letter : text) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return text;
}

}  // namespace kernelfarm
