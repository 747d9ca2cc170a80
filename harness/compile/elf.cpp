#include "compile/elf.hpp"

#include <elf.h>

namespace kernelfarm {
namespace {

std::optional<ElfImage> read_elf_image(std::string_view bytes) {
  const auto header = value_at<Elf64_Ehdr>(bytes, 0);
  if (!header || header->e_ident[EI_CLASS] != ELFCLASS64 || header->e_shentsize != sizeof(Elf64_Shdr)) {
    return std::nullopt;
  }
  ElfImage image{.machine = header->e_machine};
  for (std::uint64_t index = 0; index < header->e_shnum; ++index) {
    const auto section = value_at<Elf64_Shdr>(bytes, header->e_shoff + index * sizeof(Elf64_Shdr));
    if (!section) return std::nullopt;
    const bool is_code = section->sh_type == SHT_PROGBITS && (section->sh_flags & SHF_EXECINSTR) != 0;
    if (!is_code && section->sh_type != SHT_NOTE) continue;
    if (section->sh_offset > bytes.size()) return std::nullopt;
    (is_code ? image.code : image.notes).push_back(bytes.substr(section->sh_offset, section->sh_size));
  }
  return image;
}

}  // namespace

std::vector<ElfImage> find_elf_images(std::string_view bytes) {
  std::vector<ElfImage> images;
  for (auto start = bytes.find(ELFMAG); start != std::string_view::npos;
       start = bytes.find(ELFMAG, start + 1)) {
    if (auto image = read_elf_image(bytes.substr(start))) images.push_back(std::move(*image));
  }
  return images;
}

}  // namespace kernelfarm
