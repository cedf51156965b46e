// What the cases of interface.cpp share. They are headers, so that one compilation serves them all.
#ifndef PEAL_TESTS_CXX_SUPPORT_HPP
#define PEAL_TESTS_CXX_SUPPORT_HPP

#include <peal.hpp>

#include "harness/check.h"

static int me, n_pes;

#define CHECK_THROWS(expected, ...)                                      \
    do {                                                                 \
        peal_status thrown = PEAL_OK;                                    \
        try {                                                            \
            (void)(__VA_ARGS__);                                         \
        } catch (const peal::error &error) {                             \
            thrown = error.status();                                     \
        }                                                                \
        check_equal(thrown, expected, #__VA_ARGS__, __FILE__, __LINE__); \
    } while (0)

#define CHECK_SAYS(words, ...)                               \
    do {                                                     \
        std::string said = "nothing";                        \
        try {                                                \
            (void)(__VA_ARGS__);                             \
        } catch (const peal::error &error) {                 \
            said = error.what();                             \
        }                                                    \
        if (said.find(words) == said.npos)                   \
            FAIL("%s threw %s", #__VA_ARGS__, said.c_str()); \
    } while (0)

static int next_pe()
{
    return (me + 1) % n_pes;
}

static bool is_last_pe()
{
    return me == n_pes - 1;
}

// It has no default constructor, and a size that leaves every other one unaligned to 8 bytes.
struct triple {
    triple(std::int32_t x, std::int32_t y, std::int32_t z) : a(x), b(y), c(z) {}
    std::int32_t a, b, c;
};

#endif
