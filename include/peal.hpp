// Peal's C++17 interface: typed arrays, maps and streams that free themselves, and collectives on
// vectors. It is a thin layer on peal.h, whose rules hold, and a program may use both.
//
// A call that fails throws peal::error. Making, destroying or assigning to a container is
// collective. An exception that leaves a handler or a combining function ends the job.
#ifndef PEAL_HPP
#define PEAL_HPP

#if __cplusplus < 201703L
#error "peal.hpp needs C++17 or later"
#endif

#include <peal/cxx/array.hpp>
#include <peal/cxx/collectives.hpp>
#include <peal/cxx/job.hpp>
#include <peal/cxx/map.hpp>
#include <peal/cxx/stream.hpp>

#endif
