#include "core/encoding.hpp"

#include <iconv.h>

#include <memory>

#include "core/error.hpp"

namespace kernelfarm {
namespace {

constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

/// Null for an encoding of single bytes. Without a mark, UTF-16 shows by the zero in its first character.
const char* wide_encoding(std::string_view bytes) {
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with(std::string_view("\xFF\xFE\0\0", 4))) return "UTF-32LE";
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0)) return "UTF-16BE";
  return nullptr;
}

std::string convert_to_utf8(std::string wide, const char* encoding, const std::string& origin) {
  iconv_t opened = ::iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::ptrdiff_t>(opened) == -1) {
    throw InputError(origin + ": this system cannot read " + encoding + "; save the file as UTF-8");
  }
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, ::iconv_close);
  std::string text(2 * wide.size(), '\0');
  char* input = wide.data();
  char* output = text.data();
  std::size_t input_left = wide.size();
  std::size_t output_left = text.size();
  ::iconv(converter.get(), &input, &input_left, &output, &output_left);
  if (input_left != 0) throw InputError(origin + ": not valid " + encoding + "; save the file as UTF-8");
  text.resize(text.size() - output_left);
  return text;
}

}  // namespace

std::string decode_text(std::string_view bytes, const std::string& origin) {
  std::string text(bytes);
  if (const char* encoding = wide_encoding(bytes)) text = convert_to_utf8(std::move(text), encoding, origin);
  if (text.starts_with(utf8_mark)) text.erase(0, utf8_mark.size());
  return text;
}

}  // namespace kernelfarm
