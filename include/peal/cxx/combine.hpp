// Refuses combining functions that would compile, but not do what their author meant.
#ifndef PEAL_CXX_COMBINE_HPP
#define PEAL_CXX_COMBINE_HPP

#include <type_traits>

namespace peal::detail
{

// A function, or an object with one call operator, which is no template.
template <class F, class = void> struct has_one_signature : std::is_pointer<F> {
};
template <class F>
struct has_one_signature<F, std::void_t<decltype(&F::operator())>> : std::true_type {
};

template <class F, class Member, class = void> struct has_call : std::false_type {
};
template <class F, class Member>
struct has_call<F, Member, std::void_t<decltype(static_cast<Member F::*>(&F::operator()))>>
    : std::true_type {
};

// Whether a function that returns nothing cannot change its first argument. An `auto &&` takes a
// temporary too, so a template is asked instead whether it can have a by-value signature.
template <class F, class Value> constexpr bool cannot_change_value()
{
    if constexpr (has_one_signature<F>::value)
        return std::is_invocable_v<F &, Value, const Value &>;
    else
        return std::disjunction_v<
            has_call<F, void(Value, Value) const>, has_call<F, void(Value, Value)>,
            has_call<F, void(Value, const Value &) const>, has_call<F, void(Value, const Value &)>>;
}

// Arithmetic on small integers gives an int, so that counts as their type.
template <class Result, class Value> constexpr bool stands_for_value()
{
    if constexpr (std::is_same_v<Result, bool>)
        return std::is_same_v<Value, bool>;
    else if constexpr (std::is_arithmetic_v<Result> && std::is_arithmetic_v<Value>)
        return std::is_same_v<Result, decltype(+Value())> ||
               (std::is_integral_v<Result> == std::is_integral_v<Value> &&
                sizeof(Result) == sizeof(Value));
    else
        return true;
}

template <class F, class Value> constexpr bool require_combiner()
{
    using result = std::decay_t<std::invoke_result_t<F &, Value &, const Value &>>;
    if constexpr (std::is_void_v<result>)
        static_assert(!cannot_change_value<F, Value>(),
                      "peal: a combining function that returns nothing must take its first "
                      "argument as Value &");
    else
        static_assert(stands_for_value<result, Value>(),
                      "peal: a combining function must return the new value, in the value's type");
    return true;
}

} // namespace peal::detail

#endif
