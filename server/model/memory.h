// Growing storage that draws on a search's budget and goes back to the system when it is freed.
#pragma once

#include <cassert>
#include <cstddef>
#include <cstring>
#include <span>
#include <type_traits>
#include <utility>

#include "model/budget.h"

namespace puzzled {

// Bytes that start as zero. A large block is mapped, on huge pages where the system has them, and
// grows by remapping: nothing is copied, and the old and the new size are never held at once.
class Block {
 public:
  explicit Block(Budget& budget) : budget_(&budget) {}
  Block(Block&& other) noexcept : budget_(other.budget_) { Swap(other); }
  Block& operator=(Block&& other) noexcept {
    Swap(other);
    return *this;
  }
  ~Block();

  // Makes room for at least `bytes`, keeping the contents. The address may change.
  void Grow(size_t bytes);

  void* data() const { return data_; }
  size_t size() const { return size_; }
  Budget& budget() const { return *budget_; }

 private:
  void Swap(Block& other) noexcept;
  void Map(size_t bytes);

  Budget* budget_;
  void* data_ = nullptr;
  size_t size_ = 0;    // Usable, and charged to the budget.
  size_t mapped_ = 0;  // Addresses set aside; 0 for a block on the heap.
};

// A vector of plain values on a `Block`. Items that `resize` adds are zero.
template <typename T>
class Array {
  static_assert(std::is_trivially_copyable_v<T>);

 public:
  explicit Array(Budget& budget, size_t size = 0) : block_(budget) { resize(size); }
  Array(Array&& other) noexcept
      : block_(std::move(other.block_)), size_(std::exchange(other.size_, 0)) {}
  Array& operator=(Array&& other) noexcept {
    block_ = std::move(other.block_);
    std::swap(size_, other.size_);
    return *this;
  }

  size_t size() const { return size_; }
  bool empty() const { return size_ == 0; }
  T* data() { return static_cast<T*>(block_.data()); }
  const T* data() const { return static_cast<const T*>(block_.data()); }
  T* begin() { return data(); }
  T* end() { return data() + size_; }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size_; }
  T& operator[](size_t i) { return data()[Checked(i)]; }
  const T& operator[](size_t i) const { return data()[Checked(i)]; }
  T& back() { return (*this)[size_ - 1]; }
  const T& back() const { return (*this)[size_ - 1]; }

  void reserve(size_t size) {
    if (size * sizeof(T) > block_.size()) [[unlikely]]
      block_.Grow(size * sizeof(T));
  }
  void push_back(T item) {
    reserve(size_ + 1);
    data()[size_++] = item;
  }
  // `items` must not lie in this array.
  void append(std::span<const T> items) {
    reserve(size_ + items.size());
    for (const T& item : items) data()[size_++] = item;
  }
  void pop_back() { size_ = Checked(size_ - 1); }
  void clear() { size_ = 0; }
  void resize(size_t size) {
    // What the block gains is zero already, and stays untouched until it is used.
    const size_t from = size_ * sizeof(T);
    const size_t to = size * sizeof(T) < block_.size() ? size * sizeof(T) : block_.size();
    if (to > from) std::memset(static_cast<char*>(block_.data()) + from, 0, to - from);
    reserve(size);
    size_ = size;
  }

 private:
  // A sanitizer sees nothing wrong in reading past the size, within the block.
  size_t Checked(size_t i) const {
    assert(i < size_);
    return i;
  }

  Block block_;
  size_t size_ = 0;
};

}  // namespace puzzled
