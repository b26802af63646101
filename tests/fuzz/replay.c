// Stands in for libFuzzer: gives each file on the command line to the fuzzer once.
#include "fuzzer.h"

#include "base/file.h"

#include <stdlib.h>
#include <sys/resource.h>

// No input of a few kilobytes should need more.
enum { MOST_KIBIBYTES = 1 << 20 };

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        fprintf(stderr, "%s\n", argv[i]);
        size_t count = 0;
        char *bytes = file_read(argv[i], SIZE_MAX, &count, NULL);
        require(bytes);
        LLVMFuzzerTestOneInput((const uint8_t *)bytes, count);
        free(bytes);
    }
    struct rusage used;
    getrusage(RUSAGE_SELF, &used);
    return argc < 2 || used.ru_maxrss > MOST_KIBIBYTES;
}
