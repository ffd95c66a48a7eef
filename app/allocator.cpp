// The program uses mimalloc, except under a sanitizer, which brings its own allocator.
#if !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)

#include <mimalloc.h>

#include <new>

namespace normalscope {
namespace {

/// Page faults otherwise take a quarter of a short command's time.
void enableHugePages() {
    mi_option_enable(mi_option_large_os_pages);
}

/// Runs before the initializers of the shared libraries, which allocate the first segment.
[[gnu::section(".preinit_array"), gnu::used]] void (*const kEarlyInitializer)() = enableHugePages;

void* checkAllocation(void* memory) {
    if (memory == nullptr) throw std::bad_alloc();
    return memory;
}

}  // namespace
}  // namespace normalscope

// Debian builds mimalloc as C, so its own operators abort where they should throw.
// NOLINTBEGIN(misc-new-delete-overloads,cert-dcl54-cpp): mimalloc's operator delete matches these.
void* operator new(std::size_t size) {
    return normalscope::checkAllocation(mi_malloc(size));
}

void* operator new[](std::size_t size) {
    return operator new(size);
}

void* operator new(std::size_t size, std::align_val_t alignment) {
    return normalscope::checkAllocation(mi_malloc_aligned(size, static_cast<std::size_t>(alignment)));
}

void* operator new[](std::size_t size, std::align_val_t alignment) {
    return operator new(size, alignment);
}
// NOLINTEND(misc-new-delete-overloads,cert-dcl54-cpp)

#endif
