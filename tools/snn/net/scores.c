#include "scores.h"

#include "compile.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* The list has a space on each side of every word. */
static bool is_among(const char *word, const char *list) {
    char spaced[NODE_KIND_SIZE + 2];
    snprintf(spaced, sizeof spaced, " %s ", word);
    return strstr(list, spaced);
}

void scores_last_node(const snn_net *net, char kind[NODE_KIND_SIZE]) {
    static const char linear[] = " Add Sub Mul Div Sum BatchNormalization AveragePool GlobalAveragePool ReduceMean "
                                 "Cast Concat Copy Check Flatten Gather Reshape ";
    *kind = '\0';
    for (size_t i = 0; i < count_steps(net); i++) {
        snn_op_info plan;
        for (const char *rest = step_at(net, i, &plan).kinds; *rest; rest += *rest == '+') {
            char word[NODE_KIND_SIZE];
            const size_t length = strcspn(rest, "+");
            snprintf(word, sizeof word, "%.*s", (int)length, rest);
            if (!is_among(word, linear))
                memcpy(kind, word, sizeof word);
            rest += length;
        }
    }
}

score_kind scores_classify(const char *last_node, const double *scores, size_t items, size_t classes) {
    double least = INFINITY, largest = 0;
    bool sums_are_1 = true;
    for (size_t item = 0; item < items; item++) {
        double sum = 0;
        for (const double *score = scores + item * classes; score < scores + (item + 1) * classes; score++) {
            least = fmin(least, *score);
            largest = fmax(largest, fabs(*score));
            sum += *score;
        }
        sums_are_1 = sums_are_1 && fabs(sum - 1) < 0.01;
    }
    if (least >= 0 && sums_are_1 && !is_among(last_node, " Sigmoid HardSigmoid "))
        return SCORES_PROBABILITIES;
    /* A final matrix product may only reorder or merge probabilities, so logits must go outside 0 to 1. */
    if (is_among(last_node, " Gemm MatMul Conv LogSoftmax ") && (least < 0 || largest > 1))
        return SCORES_LOGITS;
    return !*last_node && least < 0 && largest > 1 ? SCORES_LOGITS : SCORES_PLAIN;
}

void scores_softmax(double *scores, size_t count) {
    double most = -INFINITY, sum = 0;
    for (size_t i = 0; i < count; i++)
        most = fmax(most, scores[i]);
    for (size_t i = 0; i < count; i++)
        sum += scores[i] = exp(scores[i] - most);
    for (size_t i = 0; i < count; i++)
        scores[i] /= sum;
}
