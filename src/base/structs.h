/* Public structs, as programs built against other releases pass them. */
#ifndef SNN_BASE_STRUCTS_H
#define SNN_BASE_STRUCTS_H

#include <snn/status.h>

/* No release will have a larger struct, so a larger size is garbage, and its tail is not read. */
enum { LARGEST_STRUCT = 16384 };

/* These take a pointer to a struct that starts with `struct_size`, and `last`, its last field in the first release that
 * had it. So a struct grows by a field at its end whose default is zero, and no call changes.
 *
 * Reading gives zero for what a shorter struct lacks. A longer one must be zero past the end of ours. Writing fills
 * what both have, and leaves the caller's `struct_size`. */
#define READ_STRUCT(ours, last, theirs, name) snni_struct_read(ours, END_OF(ours, last), sizeof *(ours), theirs, name)
#define WRITE_STRUCT(theirs, ours, last, name) snni_struct_write(theirs, ours, END_OF(ours, last), sizeof *(ours), name)
#define END_OF(pointer, field) (offsetof(__typeof__(*(pointer)), field) + sizeof(__typeof__((pointer)->field)))

snn_status snni_struct_read(void *ours, size_t least, size_t size, const void *theirs, const char *name);
snn_status snni_struct_write(void *theirs, const void *ours, size_t least, size_t size, const char *name);

snn_status snni_check_zero(const void *bytes, size_t size, const char *owner, const char *field);

/* Checks that a reserved field of the struct that the user knows as `owner` is zero. */
#define CHECK_RESERVED(owner, pointer, field) snni_check_zero(&(pointer)->field, sizeof(pointer)->field, owner, #field)

#endif
