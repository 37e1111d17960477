/* Numbers that the environment sets. */
#ifndef SNN_BASE_SETTINGS_H
#define SNN_BASE_SETTINGS_H

#include <snn/status.h>

/* Leaves `number` alone if the variable is unset or empty. `meaning` ends the message about a bad value. */
snn_status snni_number_setting(const char *variable, uint64_t most, const char *meaning, uint64_t *number);

#endif
