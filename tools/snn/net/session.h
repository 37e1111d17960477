/* A network with its buffers: running it, and timing it. A call that fails says why on stderr. */
#ifndef SNN_TOOLS_SESSION_H
#define SNN_TOOLS_SESSION_H

#include "inputs.h"

typedef struct session {
    snn_net *net;
    snn_queue *queue;
    snn_net_arg *inputs, *outputs;
    size_t input_count, output_count;
} session;

/* Makes the buffers, and fills those of the inputs. The session is to be closed after a failure too. */
bool session_open(session *s, snn_device *device, snn_net *net, const input_set *inputs, size_t output_count);

/* Runs once, and waits. */
bool session_run(const session *s);

/* Times that many runs, each from its submission to its end, and prints the median. */
bool session_time(const session *s, size_t runs);

/* Gives each step's median time over that many runs, and its start in a run made of such steps and gaps. */
bool session_profile(const session *s, size_t runs, snn_net_timing *timings);

bool session_read(const session *s, size_t index, array *output);

void session_close(session *s);

#endif
