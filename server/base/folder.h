// The file system as the catalog uses it. Every step is taken from an open folder and follows no
// link, so that no name and no link leads outside. Failures are `std::system_error`.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace puzzled {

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

class Folder {
 public:
  struct Item {
    std::string name;
    bool is_folder = false;
    uint64_t bytes = 0;
  };

  // `path` itself may be a link. Returns nothing if there is no such folder.
  static std::optional<Folder> Open(const std::string& path);

  std::optional<Folder> Child(const std::string& name) const;
  Folder MakeChild(const std::string& name) const;
  void RemoveChildIfEmpty(const std::string& name) const;

  std::vector<Item> Items() const;  // Less those whose names begin with a dot.
  std::optional<Item> Find(const std::string& name) const;

  // Fails with ELOOP for a link, EISDIR for whatever else is no plain file, EFBIG past `max_bytes`.
  std::optional<std::string> Read(const std::string& name, size_t max_bytes) const;
  void Remove(const std::string& name) const;

 private:
  friend class Draft;
  explicit Folder(Descriptor descriptor) : descriptor_(std::move(descriptor)) {}
  void Sync() const;

  Descriptor descriptor_;
};

// The one file being written in a folder, which is also the folder's lock between threads and
// between servers. One that a killed server left behind is taken over by the next writer.
class Draft {
 public:
  explicit Draft(const Folder& folder);  // Waits for the lock; `folder` must outlive this.
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  // Makes `text` the file `name` in `target`, at one stroke and durably. This ends the lock.
  void Publish(std::string_view text, const Folder& target, const std::string& name);

 private:
  const Folder& folder_;
  Descriptor file_;
  bool published_ = false;
};

}  // namespace puzzled
