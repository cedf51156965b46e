/* Peal has no memory kinds. Programs include this before they test GASNET_HAVE_MK_CLASS_*. */
#ifndef PEAL_GASNET_MK_H
#define PEAL_GASNET_MK_H

#include <gasnetex.h>

#endif
