#include "core/base/buffer.h"

#include "core/platform/system.h"

#include <new>

namespace normalscope {

using platform::kHugePageSize;

void* allocateArray(std::size_t byteCount) {
    if (byteCount < kHugePageSize) return ::operator new(byteCount);
    void* memory = ::operator new(byteCount, std::align_val_t{kHugePageSize});
    platform::adviseHugePages(memory, byteCount);
    return memory;
}

void freeArray(void* memory, std::size_t byteCount) noexcept {
    if (byteCount < kHugePageSize) return ::operator delete(memory);
    ::operator delete(memory, std::align_val_t{kHugePageSize});
}

Bytes toBytes(std::string_view text) {
    Array<char> bytes(text.size());
    text.copy(bytes.data(), text.size());
    return bytes;
}

}  // namespace normalscope
