/* The few helpers that libsnn_net shares with libsnn as source. They rest on the public API, and CMakeLists.txt
 * compiles them again under other names. Nothing else of libsnn's is included here. */
#ifndef SNNI_NET_COMMON_H
#define SNNI_NET_COMMON_H

#include "core/arith.h"
#include "core/error.h"
#include "core/structs.h"

#endif
