/* The calls through which a library built on libsnn reports. */
#include <pthread.h>

#include "support/test.h"

static void *report_and_end(void *message) {
    CHECK(!*snn_last_error());
    snn_set_last_error(message);
    return NULL;
}

TEST_WITH(ON_HOST, an_error_is_kept_whole_at_any_length) {
    static const size_t lengths[] = {1023, 1024, 100000, 1025, 3, 5000};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        char *text = allocate(lengths[i] + 1, 1);
        for (size_t at = 0; at < lengths[i]; at++)
            text[at] = (char)('a' + (at + i) % 26);
        snn_set_last_error(text);
        pthread_t other;
        CHECK(pthread_create(&other, NULL, report_and_end, text + 2) == 0 && pthread_join(other, NULL) == 0);
        CHECK(strcmp(snn_last_error(), text) == 0);
        snn_set_last_error(snn_last_error() + 1);
        CHECK(strcmp(snn_last_error(), text + 1) == 0);
        free(text);
    }
    INVALID(snn_tensor_bytes(NULL, NULL), "NULL");
    snn_set_last_error(NULL);
    assert_string_equal(snn_last_error(), "");
}

static void append(snn_log_level level, const char *message, void *log) {
    sprintf(strchr(log, '\0'), "%d %s;", (int)level, message);
}

TEST_WITH(ON_HOST, messages_reach_the_log) {
    char log[64] = "";
    snn_set_log_callback(append, log);
    for (int level = 0; level <= 4; level++)
        snn_log_message((snn_log_level)level, "%s");
    snn_log_message(SNN_LOG_WARNING, NULL);
    snn_set_log_callback(NULL, NULL);
    assert_string_equal(log, "1 %s;2 %s;3 %s;");
}
