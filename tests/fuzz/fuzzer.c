/* libFuzzer's entry points. FUZZ_TARGET names the target, whose sample is first written to
 * FUZZ_SAMPLE; with no FUZZ_TARGET, the targets are listed. */
#include "tests/fuzz/targets.h"

#include <string.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static const fuzz_target *target;

static void write_sample(const char *path) {
    cs_buffer sample = {0};
    FILE *file = fopen(path, "wb");
    target->sample(&sample);
    promise(file && fwrite(sample.data, sample.size, 1, file) == 1 && fclose(file) == 0);
    cs_buffer_free(&sample);
}

int LLVMFuzzerInitialize(int *count, char ***arguments) {
    const char *name = getenv("FUZZ_TARGET"), *sample = getenv("FUZZ_SAMPLE");
    (void)count;
    (void)arguments;
    for (size_t i = 0; fuzz_targets[i]; i++)
        if (!name)
            puts(fuzz_targets[i]->name);
        else if (strcmp(name, fuzz_targets[i]->name) == 0)
            target = fuzz_targets[i];
    if (name && !target)
        fprintf(stderr, "there is no fuzz target \"%s\"\n", name);
    if (!target)
        exit(name ? 2 : 0);
    if (sample)
        write_sample(sample);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    target->run((cs_bytes){data, size});
    return 0;
}
