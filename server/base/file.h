// Reading a whole file. Failures are thrown as `std::system_error`.
#pragma once

#include <cstddef>
#include <string>
#include <utility>

namespace puzzled {

// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int get() const { return number_; }

 private:
  int number_;
};

// Both fail with EFBIG past `max_bytes`. The path "-" is standard input; `what()` names the path.
std::string ReadWholeFile(const std::string& path, size_t max_bytes);
std::string ReadToEnd(int descriptor, size_t max_bytes);

}  // namespace puzzled
