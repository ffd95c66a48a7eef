#pragma once

#include <functional>
#include <type_traits>

namespace normalscope {

/// A getter and a setter that connect a control to a value.
template <class T>
struct Binding {
    std::function<T()> get;
    std::function<void(const T&)> set;

    /// Returns a binding to `member` of the bound value.
    template <class Member, class Owner>
    Binding<Member> operator[](Member Owner::* member) const {
        return {[get = get, member] { return get().*member; },
                [*this, member](const Member& value) {
                    T owner = get();
                    owner.*member = value;
                    set(owner);
                }};
    }

    /// Returns a binding that converts the value (a number or an enumerator) to and from `Number` by
    /// static_cast.
    template <class Number>
    [[nodiscard]] Binding<Number> castTo() const {
        return {[get = get] { return static_cast<Number>(get()); },
                [set = set](const Number& value) { set(static_cast<T>(value)); }};
    }
};

}  // namespace normalscope
