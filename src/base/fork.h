/* Telling a child process from the parent whose memory it has. */
#ifndef SNN_BASE_FORK_H
#define SNN_BASE_FORK_H

/* How many forks lie between this process and the one that first asked. */
unsigned snni_fork_count(void);

#endif
