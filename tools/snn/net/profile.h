/* A run's steps with their times, as a table and as a trace. */
#ifndef SNN_TOOLS_PROFILE_H
#define SNN_TOOLS_PROFILE_H

#include <snn/net.h>

#include <stdbool.h>
#include <stdio.h>

typedef struct profile {
    const snn_net *net;
    const snn_net_timing *timings; /* one for each step */
    const char *device;
} profile;

void profile_print(const profile *run);

/* A file_writer, in the JSON of the Trace Event Format, which Perfetto opens. */
bool profile_write_trace(FILE *file, const void *run);

#endif
