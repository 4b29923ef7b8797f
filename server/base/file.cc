#include "base/file.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <system_error>

namespace puzzled {

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::string ReadWholeFile(const std::string& path, size_t max_bytes) try {
  if (path == "-") return ReadToEnd(STDIN_FILENO, max_bytes);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  if (file.get() < 0) throw std::system_error(errno, std::generic_category());
  return ReadToEnd(file.get(), max_bytes);
} catch (const std::system_error& error) {
  throw std::system_error(error.code(), "cannot read " + path);
}

std::string ReadToEnd(int descriptor, size_t max_bytes) {
  std::string bytes;
  std::array<char, 16 << 10> block;
  while (const ssize_t count = read(descriptor, block.data(), block.size())) {
    if (count < 0) throw std::system_error(errno, std::generic_category());
    bytes.append(block.data(), count);
    if (bytes.size() > max_bytes) throw std::system_error(EFBIG, std::generic_category());
  }
  return bytes;
}

}  // namespace puzzled
