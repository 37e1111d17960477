/* The rule for a struct that has grown. It is here since this program has the library's internal names. */
#include "base/structs.h"
#include "support/test.h"

typedef struct grown {
    uint64_t struct_size, first, added;
} grown;

TEST(an_earlier_struct_is_read_with_zero_for_what_it_lacks) {
    const uint64_t theirs[] = {sizeof(uint64_t[2]), 7};
    grown ours = {1, 2, 3};
    OK(READ_STRUCT(&ours, first, theirs, "params"));
    CHECK(ours.first == 7 && ours.added == 0);
    INVALID(READ_STRUCT(&ours, added, theirs, "params"), "params.struct_size is 16");
}

TEST(an_earlier_struct_is_written_no_further_than_its_end) {
    uint64_t theirs[] = {sizeof(uint64_t[2]), 0, 99};
    const grown ours = {sizeof ours, 7, 8};
    OK(WRITE_STRUCT(theirs, &ours, first, "info"));
    CHECK(theirs[0] == 16 && theirs[1] == 7 && theirs[2] == 99);
}
