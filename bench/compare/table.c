#include "table.h"

#include "cli/cli.h"
#include "json.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

static void print_heading(const comparison *asked, const team teams[TEAM_COUNT], const snn_device_info *device) {
    printf("%s, %s, %s, on %s: %s (%s %s)\n", asked->title, asked->works->mode->name, asked->tune ? "tuned" : "untuned",
           device->selector, device->name, device->platform, device->driver);
    for (int i = 0; i < TEAM_COUNT; i++)
        if (teams[i].calls && i != TEAM_UNTUNED)
            printf("%s %s; ", teams[i].name, teams[i].version);
    printf("microseconds, median of %ld rounds\n\n%-26s %5s", asked->rules.rounds, "layer", "count");
    for (int i = 0; i < TEAM_COUNT; i++)
        if (teams[i].calls)
            printf(" %11s", teams[i].name);
    printf(" %6s %8s  %s\n", "ratio", "GFLOP/s", "snn's plan");
}

/* NaN unless snn and a peer both have a time. */
static double best_ratio(const score scores[TEAM_COUNT]) {
    double best = NAN;
    for (int i = FIRST_PEER; i < TEAM_COUNT; i++)
        if (scores[i].outcome == SIDE_READY)
            best = fmin(best, scores[i].seconds);
    return scores[TEAM_SNN].outcome == SIDE_READY ? best / scores[TEAM_SNN].seconds : NAN;
}

static void print_number(int width, int decimals, double value) {
    if (isfinite(value))
        printf(" %*.*f", width, decimals, value);
    else
        printf(" %*s", width, "-");
}

static void print_row(const char *name, int count, double flops, const team teams[TEAM_COUNT],
                      const score scores[TEAM_COUNT]) {
    printf("%-26s %5d", name, count);
    for (int i = 0; i < TEAM_COUNT; i++) {
        if (scores[i].outcome == SIDE_FAILED)
            printf(" %11s", "failed");
        else if (teams[i].calls)
            print_number(11, 1, scores[i].outcome == SIDE_READY ? 1e6 * scores[i].seconds : NAN);
    }
    const score *own = &scores[TEAM_SNN];
    print_number(6, 2, best_ratio(scores));
    print_number(8, 1, own->outcome == SIDE_READY ? flops / own->seconds / 1e9 : NAN);
    printf("%s%s\n", own->plan[0] ? "  " : "", own->plan);
}

static void print_plans(const team teams[TEAM_COUNT], const score scores[TEAM_COUNT]) {
    for (int i = TEAM_SNN + 1; i < TEAM_COUNT; i++)
        if (scores[i].outcome != SIDE_DECLINED)
            printf("    %s: %s\n", teams[i].name, scores[i].plan);
}

/* A total has the worst outcome of its layers. */
static void add_layer(score totals[TEAM_COUNT], const score scores[TEAM_COUNT], int count) {
    for (int i = 0; i < TEAM_COUNT; i++) {
        totals[i].seconds += count * scores[i].seconds;
        totals[i].spent += scores[i].spent;
        if (scores[i].outcome > totals[i].outcome)
            totals[i].outcome = scores[i].outcome;
    }
}

static void retire_slow_peers(const comparison *asked, const team teams[TEAM_COUNT], const score totals[TEAM_COUNT],
                              bool playing[TEAM_COUNT]) {
    for (int i = FIRST_PEER; i < TEAM_COUNT; i++)
        if (playing[i] && totals[i].spent > totals[TEAM_SNN].spent + (double)asked->patience) {
            cli_fail("%s has taken %ld s more than snn, and sits out the other layers; --patience allows more",
                     teams[i].name, asked->patience);
            playing[i] = false;
        }
}

/* The processor time of all other processes since boot, or NaN if the system does not tell. */
static double foreign_seconds(void) {
    char line[256], *field = line + sizeof "cpu";
    FILE *file = fopen("/proc/stat", "r");
    const bool read = file && fgets(line, sizeof line, file);
    if (file)
        fclose(file);
    double ticks = read ? 0 : NAN;
    for (int i = 0; read && i < 3; i++) /* User, nice and system. */
        ticks += strtod(field, &field);
    return ticks / (double)sysconf(_SC_CLK_TCK) - (double)clock() / CLOCKS_PER_SEC;
}

/* A spinning barrier suffers far more from a lost core than a work queue does, so load would flatter snn. */
static void warn_if_busy(const runner *run, double cores) {
    if (run->device_info.kind == SNN_DEVICE_CPU && cores > 0.15)
        cli_fail("other processes kept %.1f cores busy, so these times are not reliable", cores);
}

static bool print_ratio(const score totals[TEAM_COUNT]) {
    for (int i = 0; i < TEAM_COUNT; i++)
        if (totals[i].outcome == SIDE_FAILED)
            return bench_fail("no ratio, because a layer failed");
    const double ratio = best_ratio(totals);
    if (isnan(ratio))
        return bench_fail("no ratio, because no peer timed every layer");
    const double slowdown = totals[TEAM_UNTUNED].seconds / totals[TEAM_SNN].seconds;
    if (totals[TEAM_UNTUNED].outcome == SIDE_READY)
        printf("\nuntuned: %.2f of the tuned time, and a ratio of %.2f", slowdown, ratio / slowdown);
    printf("\nratio %.2f\n", ratio);
    return true;
}

bool compare_workloads(const comparison *asked, const team teams[TEAM_COUNT], const runner *run) {
    score totals[TEAM_COUNT] = {0}, scores[TEAM_COUNT];
    bool playing[TEAM_COUNT];
    for (int i = 0; i < TEAM_COUNT; i++)
        playing[i] = teams[i].calls;
    int count = 0;
    double flops = 0;
    const double start = bench_now(), foreign_start = foreign_seconds();
    json_begin(asked, teams, &run->device_info);
    for (size_t i = 0; i < asked->work_count; i++) {
        const workload *work = &asked->works[i];
        retire_slow_peers(asked, teams, totals, playing);
        if (!race_layer(teams, playing, run, work, &asked->rules, scores)) {
            json_end(asked, teams, NULL);
            return bench_fail("%s: %s", work->shape, bench_error());
        }
        json_layer(asked, i, teams, scores);
        if (i == 0) /* Not sooner, so that an unsupported mode prints no table. */
            print_heading(asked, teams, &run->device_info);
        print_row(work->shape, work->layer.count, work->flops, teams, scores);
        if (asked->verbose)
            print_plans(teams, scores);
        add_layer(totals, scores, work->layer.count);
        count += work->layer.count;
        flops += work->layer.count * work->flops;
    }
    json_end(asked, teams, totals);
    print_row("total", count, flops, teams, totals);
    warn_if_busy(run, (foreign_seconds() - foreign_start) / (bench_now() - start));
    return print_ratio(totals);
}
