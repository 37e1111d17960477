/* Rewrites a kernel's source for Mesa's rusticl, whose compiler has two faults on every device that it drives.
 *
 * It aborts on a hint about a loop that tests at the bottom. So it gets no hints.
 *
 * It does not see that copying a struct reads the members, and drops a store to one that is stored to again after the
 * copy, as happens to each temporary of an unrolled loop. It never drops a volatile store, so all members are made
 * volatile. */
#ifndef SNN_BACKENDS_OPENCL_RUSTICL_H
#define SNN_BACKENDS_OPENCL_RUSTICL_H

#include <snn/status.h>

/* Replaces the text of snni_source_expand(), and frees it on failure. Lines keep their numbers. */
snn_status snni_adapt_to_rusticl(char **source);

#endif
