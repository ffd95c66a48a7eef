#pragma once

#include <compare>
#include <cstddef>
#include <iterator>
#include <memory>
#include <utility>
#include <vector>

namespace normalscope {

/// A vector whose copies share each element until one of them writes to it. Elements are read through
/// `operator[]` and written through `edit` or `set`, which threads may call for different indices.
template <class T>
class SharedVector {
public:
    class Iterator {
    public:
        using iterator_category = std::random_access_iterator_tag;
        using value_type = T;
        using difference_type = std::ptrdiff_t;

        const std::shared_ptr<T>* element = nullptr;

        const T& operator*() const { return **element; }
        const T* operator->() const { return element->get(); }
        const T& operator[](difference_type offset) const { return *element[offset]; }
        Iterator& operator+=(difference_type offset) { return *this = {element + offset}; }
        Iterator& operator-=(difference_type offset) { return *this += -offset; }
        Iterator& operator++() { return *this += 1; }
        Iterator& operator--() { return *this -= 1; }
        Iterator operator++(int) { return {element++}; }
        Iterator operator--(int) { return {element--}; }
        friend Iterator operator+(Iterator i, difference_type offset) { return i += offset; }
        friend Iterator operator+(difference_type offset, Iterator i) { return i += offset; }
        friend Iterator operator-(Iterator i, difference_type offset) { return i -= offset; }
        friend difference_type operator-(Iterator a, Iterator b) { return a.element - b.element; }
        auto operator<=>(const Iterator&) const = default;
    };

    [[nodiscard]] std::size_t size() const { return elements_.size(); }
    [[nodiscard]] bool empty() const { return elements_.empty(); }
    [[nodiscard]] Iterator begin() const { return {elements_.data()}; }
    [[nodiscard]] Iterator end() const { return {elements_.data() + size()}; }
    [[nodiscard]] const T& back() const { return *elements_.back(); }
    [[nodiscard]] const T& at(std::size_t index) const { return *elements_.at(index); }
    const T& operator[](std::size_t index) const { return *elements_[index]; }

    /// Returns element `index` for writing, after copying it if it is shared. The reference must not be
    /// written to once the vector has been copied.
    T& edit(std::size_t index) {
        std::shared_ptr<T>& element = elements_.at(index);
        if (element.use_count() > 1) element = std::make_shared<T>(*element);
        return *element;
    }
    void set(std::size_t index, T value) {
        if (elements_[index].use_count() > 1) {
            elements_[index] = std::make_shared<T>(std::move(value));
        } else {
            *elements_[index] = std::move(value);
        }
    }

    /// Makes element `index` the same object as that of `source`.
    void shareElement(std::size_t index, const SharedVector& source) {
        elements_[index] = source.elements_[index];
    }
    /// Calls `visit` with each element for writing.
    void editEach(auto visit) {
        for (std::size_t i = 0; i < size(); ++i) visit(edit(i));
    }

    T& append(T value = {}) { return *elements_.emplace_back(std::make_shared<T>(std::move(value))); }
    void eraseIf(auto predicate) {
        std::erase_if(elements_,
                      [&](const std::shared_ptr<T>& element) { return predicate(std::as_const(*element)); });
    }
    /// New elements share one default value, so threads must fill them with `set`.
    void resize(std::size_t count) { elements_.resize(count, std::make_shared<T>()); }

private:
    std::vector<std::shared_ptr<T>> elements_;
};

}  // namespace normalscope
