/* What a classifier's scores mean, which a model does not say. */
#ifndef SNN_TOOLS_SCORES_H
#define SNN_TOOLS_SCORES_H

#include <snn/net.h>

typedef enum score_kind {
    SCORES_PLAIN, /* such as sigmoids of classes that do not exclude each other, or embeddings */
    SCORES_LOGITS,
    SCORES_PROBABILITIES
} score_kind;

enum { NODE_KIND_SIZE = 32 };

/* Gives the operator of the network's last node that does more than scale, shift, average or move; else "". */
void scores_last_node(const snn_net *net, char kind[NODE_KIND_SIZE]);

/* `last_node` is that operator, or "" if it is not known to make these scores. */
score_kind scores_classify(const char *last_node, const double *scores, size_t items, size_t classes);

void scores_softmax(double *scores, size_t count);

#endif
