/* The user's folders, in which the library keeps files. */
#ifndef SNN_CORE_FOLDERS_H
#define SNN_CORE_FOLDERS_H

#include <snn/status.h>

/* Each gives the folder that an option of snn_device_options stands for, which the caller frees; NULL for none. */
snn_status snni_cache_folder(const char *setting, char **folder);
snn_status snni_tuning_folder(const char *setting, char **folder);

/* Makes the folders that lead to a file. A failure shows when the file is opened. */
void snni_make_parents(char *path);

#endif
