/* The libraries in a comparison: snn, then the peers that suit the device. */
#ifndef SNN_BENCH_TEAMS_H
#define SNN_BENCH_TEAMS_H

#include "side.h"

/* TEAM_UNTUNED is snn again, and takes part only if TEAM_SNN is tuned. */
enum { TEAM_SNN, TEAM_UNTUNED, FIRST_PEER, TEAM_COUNT = FIRST_PEER + 4 };

typedef struct team {
    const char *name;
    const side *calls;             /* NULL if the library takes no part. */
    runner *own;                   /* Of snn, which is no peer: its state in every call. */
    bool named;                    /* The user asked for it, so its absence is a failure. */
    char absence[BENCH_TEXT_SIZE]; /* Why its module did not load. */
    char version[BENCH_TEXT_SIZE];
} team;

/* Loads the modules in a comma-separated list, or all if it is NULL. Fails only on an unknown name.
 *
 * Call this before opening a device: a peer may bring a newer C++ runtime than the one that a driver would load. */
bool teams_load(team teams[TEAM_COUNT], const char *names);

/* Opens the libraries that suit the runner's device and the workload. Fails if that leaves out a named peer, or all of
 * them. */
bool teams_open(team teams[TEAM_COUNT], runner *run, const workload *work, bool tune);

void teams_close(team teams[TEAM_COUNT]);

#endif
