#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <limits>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

namespace normalscope {

using Index = std::uint32_t;

/// Sentinel for an absent index, such as no parent node, no material, or a corner without a normal.
inline constexpr Index kInvalidIndex = std::numeric_limits<Index>::max();

void* allocateArray(std::size_t byteCount);
void freeArray(void* memory, std::size_t byteCount) noexcept;

/// Allocates large arrays on huge pages and leaves new elements uninitialized, because the first write
/// to newly mapped memory costs as much as computing the values.
template <class T>
struct ArrayAllocator {
    using value_type = T;

    ArrayAllocator() = default;
    template <class U>
    ArrayAllocator(const ArrayAllocator<U>& /*other*/) {}

    T* allocate(std::size_t count) { return static_cast<T*>(allocateArray(count * sizeof(T))); }
    void deallocate(T* memory, std::size_t count) noexcept {
        freeArray(static_cast<void*>(memory), count * sizeof(T));
    }
    template <class U>
    void construct(U* address) noexcept {
        ::new (static_cast<void*>(address)) U;
    }
    bool operator==(const ArrayAllocator&) const = default;
};

/// A mutable array. `Array<T>(n)` is uninitialized; `Array<T>(n, value)` is initialized to `value`.
template <class T>
using Array = std::vector<T, ArrayAllocator<T>>;

/// An immutable, reference-counted array. Copies share storage, and concurrent reads are thread-safe.
template <class T>
class Buffer {
public:
    Buffer() = default;
    Buffer(Array<T>&& values) {
        if (values.empty()) return;
        const auto owner = std::make_shared<const Array<T>>(std::move(values));
        data_ = {owner, owner->data()};
        size_ = owner->size();
    }
    Buffer(std::initializer_list<T> values) : Buffer(Array<T>(values)) {}

    /// A view of `count` elements starting at `byteOffset` in `source`. Shares ownership of the storage.
    template <class U>
    Buffer(const Buffer<U>& source, std::size_t byteOffset, std::size_t count)
        : data_(source.data_,
                reinterpret_cast<const T*>(reinterpret_cast<const char*>(source.data()) + byteOffset)),
          size_(count) {}

    [[nodiscard]] const T* data() const { return data_.get(); }
    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] const T* begin() const { return data(); }
    [[nodiscard]] const T* end() const { return data() + size_; }
    const T& operator[](std::size_t i) const { return data()[i]; }

    /// Returns whether both buffers refer to the same memory range. Used to detect edits.
    [[nodiscard]] bool sharesStorage(const Buffer& other) const {
        return size_ == other.size_ && (empty() || data() == other.data());
    }
    [[nodiscard]] Buffer getSlice(std::size_t firstIndex, std::size_t count) const {
        return {*this, firstIndex * sizeof(T), count};
    }

private:
    template <class>
    friend class Buffer;

    std::shared_ptr<const T> data_;
    std::size_t size_ = 0;
};

using Bytes = Buffer<char>;

template <class T>
[[nodiscard]] Bytes asBytes(const Buffer<T>& buffer) {
    return {buffer, 0, buffer.size() * sizeof(T)};
}

[[nodiscard]] inline std::string_view asStringView(const Bytes& bytes) {
    return {bytes.data(), bytes.size()};
}

[[nodiscard]] Bytes toBytes(std::string_view text);

/// Reads an unaligned little-endian value.
template <class T>
[[nodiscard]] T loadUnaligned(const char* bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

}  // namespace normalscope
