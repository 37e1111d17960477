#include "json.h"

#include "cli/cli.h"

void json_begin(const comparison *asked, const team teams[TEAM_COUNT], const snn_device_info *device) {
    FILE *to = asked->json;
    if (!to)
        return;
    fputs("{", to);
    cli_json_text(to, "title", asked->title);
    cli_json_text(to, "mode", asked->works->mode->name);
    cli_json_text(to, "device", device->name);
    cli_json_text(to, "platform", device->platform);
    cli_json_text(to, "driver", device->driver);
    for (int i = 0; i < TEAM_COUNT; i++) {
        char key[64];
        snprintf(key, sizeof key, "%s_version", teams[i].name);
        if (teams[i].calls && i != TEAM_UNTUNED)
            cli_json_text(to, key, teams[i].version);
    }
    fprintf(to, "\"tuned\": %s, \"layers\": [", asked->tune ? "true" : "false");
}

static void write_times(FILE *to, const team teams[TEAM_COUNT], const score scores[TEAM_COUNT]) {
    for (int i = 0; i < TEAM_COUNT; i++) {
        if (!teams[i].calls)
            continue;
        fprintf(to, "%s\"%s\": ", i == TEAM_SNN ? "{" : ", ", teams[i].name);
        if (scores[i].outcome == SIDE_READY)
            fprintf(to, "%.3f", 1e6 * scores[i].seconds);
        else
            fputs("null", to);
    }
    fputs("}", to);
}

void json_layer(const comparison *asked, size_t index, const team teams[TEAM_COUNT], const score scores[TEAM_COUNT]) {
    FILE *to = asked->json;
    if (!to)
        return;
    const workload *work = &asked->works[index];
    fputs(index ? ",\n  {" : "\n  {", to);
    cli_json_text(to, "name", work->shape);
    cli_json_text(to, "plan", scores[TEAM_SNN].plan);
    fprintf(to, "\"count\": %d, \"flops\": %.0f, \"microseconds\": ", work->layer.count, work->flops);
    write_times(to, teams, scores);
    fputs("}", to);
}

void json_end(const comparison *asked, const team teams[TEAM_COUNT], const score totals[TEAM_COUNT]) {
    if (!asked->json)
        return;
    fputs("\n], \"total_microseconds\": ", asked->json);
    if (totals)
        write_times(asked->json, teams, totals);
    fputs(totals ? "}\n" : "null}\n", asked->json);
}
