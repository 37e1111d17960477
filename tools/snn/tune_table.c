#include "tune_table.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STEP_INDENT = 2 };

snn_status outcome_add(tune_outcome *outcome, const char *step, const snn_op *op, bool with_algorithms) {
    tune_row *rows = realloc(outcome->rows, (outcome->count + 1) * sizeof *rows);
    if (!rows) {
        snn_set_last_error("out of memory");
        return SNN_ERROR_OUT_OF_MEMORY;
    }
    outcome->rows = rows;
    tune_row *row = &rows[outcome->count++];
    snn_op_info info = SNN_OP_INFO_INIT;
    const snn_status status = snn_op_get_info(op, &info);
    *row = (tune_row){.tuning = info.tuning, .seconds = info.seconds, .untuned_seconds = info.untuned_seconds};
    snprintf(row->step, sizeof row->step, "%s", step ? step : "");
    snprintf(row->plan, sizeof row->plan, "%s: %s", snn_algorithm_name(info.algorithm), info.description);
    return status == SNN_OK && with_algorithms
               ? snn_op_list_algorithms(op, row->algorithms, MOST_ALGORITHMS, &row->algorithm_count)
               : status;
}

bool outcome_is_complete(const tune_outcome *outcome) {
    bool complete = !outcome->absence;
    for (size_t i = 0; i < outcome->count; i++)
        complete = complete && outcome->rows[i].tuning == SNN_TUNING_COMPLETE;
    return complete;
}

static void print_time(double seconds) {
    if (seconds > 0)
        printf(" %11.1f", 1e6 * seconds);
    else
        printf(" %11s", "-");
}

/* Prints the columns that follow the name. */
static void print_row(const tune_row *row, int width) {
    static const char *const verdicts[] = {[SNN_VERDICT_UNTRIED] = "; not measured",
                                           [SNN_VERDICT_RIGHT] = "",
                                           [SNN_VERDICT_WRONG] = "; wrong",
                                           [SNN_VERDICT_FAILED] = "; failed"};
    print_time(row->untuned_seconds);
    print_time(row->seconds);
    printf("  %s%s\n", row->plan, row->tuning == SNN_TUNING_COMPLETE ? "" : " (unfinished)");
    for (size_t i = 0; i < row->algorithm_count && i < MOST_ALGORITHMS; i++) {
        const snn_candidate *other = &row->algorithms[i];
        printf("    %-*s", width + 8, snn_algorithm_name(other->algorithm));
        print_time(other->seconds);
        printf("  %s; %.2f MB of workspace%s\n", other->name, (double)other->workspace_size / 1e6,
               verdicts[other->verdict]);
    }
}

/* A job of several steps starts with a line of totals, over the steps that have a time before and after. */
static void print_outcome(const char *name, const tune_outcome *outcome, int width) {
    printf("%-*s", width, name);
    if (outcome->count && !*outcome->rows->step) {
        print_row(outcome->rows, width);
        return;
    }
    double seconds = 0, untuned = 0;
    size_t timed = 0;
    for (size_t i = 0; i < outcome->count; i++) {
        const tune_row *row = &outcome->rows[i];
        if (row->seconds > 0 && row->untuned_seconds > 0) {
            seconds += row->seconds;
            untuned += row->untuned_seconds;
            timed++;
        }
    }
    print_time(untuned);
    print_time(seconds);
    if (outcome->absence)
        printf("  %s\n", outcome->absence);
    else
        printf("  the sum of %zu of these %zu steps\n", timed, outcome->count);
    for (size_t i = 0; i < outcome->count; i++) {
        printf("%*s%-*s", STEP_INDENT, "", width - STEP_INDENT, outcome->rows[i].step);
        print_row(&outcome->rows[i], width);
    }
}

void outcomes_print(const tune_job *jobs, const tune_outcome *outcomes, size_t count) {
    size_t width = 0;
    for (size_t i = 0; i < count; i++) {
        width = strlen(jobs[i].name) > width ? strlen(jobs[i].name) : width;
        for (size_t row = 0; row < outcomes[i].count; row++) {
            const size_t length = STEP_INDENT + strlen(outcomes[i].rows[row].step);
            width = length > width ? length : width;
        }
    }
    printf("%-*s %11s %11s  %s\n", (int)width, "layer", "untuned us", "tuned us", "plan");
    for (size_t i = 0; i < count; i++)
        print_outcome(jobs[i].name, &outcomes[i], (int)width);
}
