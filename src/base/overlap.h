/* Whether views share bytes. The exact question is NP-hard, so "may" errs towards yes. */
#ifndef SNN_BASE_OVERLAP_H
#define SNN_BASE_OVERLAP_H

#include "base/view.h"

/* Whether two indices of a view may name one element. */
bool snni_view_may_repeat(const view *v);

/* Whether two views name the same elements in the same order, given the same address. */
bool snni_views_equal(const view *a, const view *b);

/* Whether two views, which are not empty, may share a byte when `b` starts `distance` bytes after `a`. Slices of one
 * tensor along any axis are seen to be apart. */
bool snni_views_may_overlap(const view *a, const view *b, int64_t distance);

#endif
