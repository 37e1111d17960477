/* How OpenCL is set up on this machine: the loader, the drivers that it would load, and the device nodes.
 *
 * `snn doctor` is built with this folder too, so it needs nothing else of the library. The doctor fills each part in a
 * process that may die, so none holds a pointer to the heap. */
#ifndef SNN_BACKENDS_CL_RUNTIME_SETUP_SURVEY_H
#define SNN_BACKENDS_CL_RUNTIME_SETUP_SURVEY_H

#include <stdbool.h>
#include <sys/types.h>

enum { NAME_SIZE = 128, TEXT_SIZE = 512, MAX_DRIVERS = 32, MAX_NODES = 64 };

typedef struct loader_facts {
    char name[TEXT_SIZE], path[TEXT_SIZE];
    char failure[TEXT_SIZE];        /* why it cannot be used, or "" */
    char default_folder[TEXT_SIZE]; /* of ICD files */
    bool is_chosen;                 /* by SNN_OPENCL_LIBRARY */
    bool is_driver;                 /* it is one maker's OpenCL library, and loads no others */
    bool is_ocl_icd;                /* else it is Khronos's, which NVIDIA and Intel also ship */
    bool reads_vendors, reads_filenames;
} loader_facts;

typedef enum driver_state {
    DRIVER_UNTRIED,
    DRIVER_FILE_UNREADABLE,
    DRIVER_FILE_EMPTY,
    DRIVER_FILE_MISWRITTEN, /* `library` is what its writer meant */
    DRIVER_NOT_LOADED,
    DRIVER_NOT_AN_ICD,
    DRIVER_WOULD_ABORT,
    DRIVER_DIED, /* only the doctor lives to see this */
    DRIVER_FAILS,
    DRIVER_IDLE, /* it has no platform, or no device */
    DRIVER_WORKS,
} driver_state;

typedef struct driver_facts {
    char source[TEXT_SIZE]; /* the ICD file or the variable that names it */
    bool has_file;
    char library[TEXT_SIZE], path[TEXT_SIZE]; /* as it is named, and as it was found */
    char platform[NAME_SIZE], version[NAME_SIZE];
    unsigned devices;
    driver_state state;
    char detail[TEXT_SIZE]; /* the state in words, to follow the file's or the library's name */
    const char *step;       /* what it was last asked to do: a literal */
} driver_facts;

typedef struct node_facts {
    char path[NAME_SIZE], module[NAME_SIZE]; /* the kernel's driver, or "" */
    char group[NAME_SIZE];
    gid_t group_id;
    mode_t mode;
    int error; /* why this process may not read and write it, or 0 */
} node_facts;

typedef struct survey {
    loader_facts loader;
    char folder[TEXT_SIZE];      /* where the loader looks for ICD files; "" if it is told of one driver */
    const char *folder_variable; /* the literal name of what chose that folder or that driver, or NULL */
    int folder_error;
    size_t driver_count, node_count;
    driver_facts drivers[MAX_DRIVERS];
    node_facts nodes[MAX_NODES];
    unsigned listed_devices, listed_gpus; /* by the loader; the caller fills these in */
} survey;

/* Opens the OpenCL library, and calls nothing in it. Gives NULL if it cannot be used. */
void *snni_survey_loader(loader_facts *loader);

/* Lists the drivers that the survey's loader would load, and loads none. */
void snni_survey_registry(survey *s);

/* Loads a driver that is still untried, and asks it for its devices. A faulty one may crash or hang here. */
void snni_survey_driver(const loader_facts *loader, driver_facts *driver);

/* Whether it is an XRT that would abort the process when first called. If so, sets its state. */
bool snni_xrt_would_abort(driver_facts *driver);

void snni_survey_nodes(survey *s);

/* Looks for a library where drivers are installed, without loading it. */
bool snni_find_library(const char *name, char path[TEXT_SIZE]);

/* Looks for the setup.sh of the XRT that `library`, a path or "", belongs to. */
bool snni_find_xrt_setup(const char *library, char path[TEXT_SIZE]);

#endif
