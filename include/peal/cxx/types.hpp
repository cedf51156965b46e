// Which types can travel between PEs, and how they and ranges of them become bytes.
#ifndef PEAL_CXX_TYPES_HPP
#define PEAL_CXX_TYPES_HPP

#include <peal.h>

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <new>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

namespace peal
{
namespace detail
{

template <class Range>
using pointee_of = std::remove_pointer_t<decltype(std::data(std::declval<Range &>()))>;
template <class Range> using element_of = std::remove_cv_t<pointee_of<Range>>;

} // namespace detail

// A view of consecutive items. Any contiguous range of T converts to it.
template <class T> class span
{
public:
    span() = default;
    span(T *data, std::size_t size) : data_(data), size_(size) {}

    template <class Range, class = std::enable_if_t<
                               std::is_convertible_v<detail::pointee_of<Range> (*)[], T (*)[]>>>
    span(Range &&range) : span(std::data(range), std::size(range))
    {
    }

    T *data() const { return data_; }
    std::size_t size() const { return size_; }
    bool empty() const { return size_ == 0; }
    T *begin() const { return data_; }
    T *end() const { return data_ + size_; }
    T &operator[](std::size_t i) const { return data_[i]; }

private:
    T *data_ = nullptr;
    std::size_t size_ = 0;
};

namespace detail
{

template <class T> inline constexpr bool is_address = std::is_pointer_v<T>;
template <class T> inline constexpr bool is_address<span<T>> = true;
template <> inline constexpr bool is_address<std::string_view> = true;

// Wider than is_trivially_copyable, which std::pair fails only because of its assignment.
template <class T>
inline constexpr bool is_plain =
    std::is_trivially_copy_constructible_v<T> &&std::is_trivially_destructible_v<T>;

template <class T> constexpr bool require_plain()
{
    static_assert(is_plain<T>, "peal: this type must be trivially copyable");
    static_assert(
        !is_address<T>,
        "peal: a pointer or a view means nothing on another PE; for text, use std::string");
    return true;
}

template <class T>
inline constexpr bool has_unique_bytes = std::has_unique_object_representations_v<T>;
template <class A, class B>
inline constexpr bool
    has_unique_bytes<std::pair<A, B>> = has_unique_bytes<A> &&has_unique_bytes<B> &&
                                        sizeof(std::pair<A, B>) == sizeof(A) + sizeof(B);

// PEAL_BYTES for a type that the library cannot compute with.
template <class T> constexpr peal_type type_of()
{
    if (std::is_same_v<T, double>)
        return PEAL_DOUBLE;
    if (std::is_same_v<T, float>)
        return PEAL_FLOAT;
    if (std::is_integral_v<T> && sizeof(T) == 4)
        return std::is_signed_v<T> ? PEAL_INT32 : PEAL_UINT32;
    if (std::is_integral_v<T> && sizeof(T) == 8)
        return std::is_signed_v<T> ? PEAL_INT64 : PEAL_UINT64;
    return PEAL_BYTES;
}

template <class T> constexpr peal_type number_type()
{
    static_assert(type_of<T>() != PEAL_BYTES,
                  "peal: this call needs 32- or 64-bit integers, float or double");
    return type_of<T>();
}

template <class T> constexpr peal_type index_type()
{
    static_assert(std::is_integral_v<T>, "peal: indices must be integers");
    return number_type<T>();
}

template <class From, class To> constexpr bool require_no_fraction()
{
    static_assert(!(std::is_floating_point_v<From> && std::is_integral_v<To>),
                  "peal: an integer would drop a floating operand's fraction; convert it first");
    return true;
}

// A parameter that takes whatever converts to the integer T, except a floating number.
template <class T> class integer_operand
{
public:
    integer_operand(T value = 0) : value_(value) {}

    template <class From, class = std::enable_if_t<!std::is_integral_v<From> &&
                                                   std::is_convertible_v<const From &, T>>>
    integer_operand(const From &value) : value_(static_cast<T>(value))
    {
        static_assert(require_no_fraction<From, T>());
    }

    operator const T &() const { return value_; }

private:
    T value_;
};

template <class T>
using operand = std::conditional_t<std::is_integral_v<T>, integer_operand<T>, const T &>;

// Copies a T from bytes of any alignment. T needs no default constructor.
template <class T> T load(const void *bytes)
{
    alignas(T) unsigned char copy[sizeof(T)];
    std::memcpy(copy, bytes, sizeof(T));
    return *std::launder(reinterpret_cast<T *>(copy));
}

// How a key or a stream's item is passed to the library and back.
template <class T> struct item {
    static_assert(require_plain<T>());
    using view = const T &;
    static constexpr std::size_t fixed_size = sizeof(T);
    static const void *data(view value) { return &value; }
    static std::size_t size(view) { return sizeof(T); }
    static T read(const void *bytes, std::size_t) { return load<T>(bytes); }
};

template <> struct item<std::string> {
    using view = std::string_view;
    static constexpr std::size_t fixed_size = PEAL_VARIABLE_SIZE;
    static const void *data(view text) { return text.empty() ? "" : text.data(); }
    static std::size_t size(view text) { return text.size(); }
    static view read(const void *bytes, std::size_t size)
    {
        return {static_cast<const char *>(bytes), size};
    }
};

} // namespace detail

// The parameter of a bulk call. It takes any contiguous range of T, or a list in braces. It refers
// to them, so use it only as a parameter.
template <class T> class many : public span<const T>
{
public:
    using span<const T>::span;
    many(span<const T> items) : span<const T>(items) {}
    many(const std::initializer_list<T> &list) : span<const T>(list.begin(), list.size()) {}
    const std::uint64_t *offsets() const { return nullptr; }
};

// For strings it takes any range whose elements convert to std::string_view, and packs a copy.
template <> class many<std::string>
{
public:
    many(std::initializer_list<std::string_view> list) { pack(list); }

    template <class Range,
              class = decltype(std::string_view(*std::begin(std::declval<const Range &>())))>
    many(const Range &range)
    {
        pack(range);
    }

    const char *data() const { return bytes_.data(); }
    std::size_t size() const { return offsets_.size() - 1; }
    const std::uint64_t *offsets() const { return offsets_.data(); }

private:
    template <class Range> void pack(const Range &range)
    {
        for (const auto &text : range) {
            bytes_ += std::string_view(text);
            offsets_.push_back(bytes_.size());
        }
    }

    std::string bytes_;
    std::vector<std::uint64_t> offsets_{0};
};

} // namespace peal

#endif
