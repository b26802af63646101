#include "ops/refine/weights.h"

#include "io/inputs.h"
#include "kernels/refine/lib/network.h"

#include <stdlib.h>
#include <string.h>

// The file is MAGIC, the version, the count of weights, the smallest cell that training split in
// millimetres, the weights, and a CRC-32 of all that.
static const char MAGIC[] = "TRREFINE";
enum {
    VERSION = 1,
    VERSION_AT = 8,
    COUNT_AT = 12,
    FINEST_AT = 16,
    WEIGHTS_AT = 20,
    CHECK_BYTES = 4
};
enum { LONGEST_FILE = 2 << 20 };

static const int channels[NETWORKS] = {96, 64, 32};

int weights_of_layer(int inputs, int outputs)
{
    return (9 * inputs + 1) * outputs;
}

static int weights_of_network(int index)
{
    int width = channels[index];
    return weights_of_layer(FEATURE_PLANES, width) +
           2 * RESIDUAL_BLOCKS * weights_of_layer(width, width) + DETAIL_PLANES * width;
}

static size_t weights_before(int index)
{
    size_t count = 0;
    for (int i = 0; i < index; i++) {
        count += (size_t)weights_of_network(i);
    }
    return count;
}

static size_t bytes_of(size_t weights)
{
    return weights / BLOCK_WEIGHTS * BLOCK_BYTES;
}

static uint32_t word_at(const unsigned char *bytes)
{
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

network weights_network(const unsigned char *file, int index)
{
    double finest = word_at(file + FINEST_AT) / 1000.0;
    return (network){file + WEIGHTS_AT + bytes_of(weights_before(index)),
                     bytes_of((size_t)weights_of_network(index)),
                     index,
                     channels[index],
                     finest * (1 << (NETWORKS - 1 - index)),
                     finest,
                     file == built_in_weights()};
}

// zlib's, which the core does not link.
static uint32_t crc32_of(const unsigned char *bytes, size_t count)
{
    uint32_t sum = UINT32_MAX;
    for (size_t i = 0; i < count; i++) {
        sum ^= bytes[i];
        for (int bit = 0; bit < 8; bit++) {
            sum = sum >> 1 ^ (sum & 1) * 0xedb88320U;
        }
    }
    return ~sum;
}

// NULL if there is none.
static const char *fault_of(const unsigned char *file, size_t length)
{
    enum { EXPONENT_BITS = 0x7c };
    size_t count = weights_before(NETWORKS), end = WEIGHTS_AT + bytes_of(count);
    if (length < WEIGHTS_AT || memcmp(file, MAGIC, VERSION_AT) != 0) {
        return "is not a weights file; training/train.py writes one as its --output";
    }
    if (word_at(file + VERSION_AT) != VERSION || word_at(file + COUNT_AT) != count) {
        return "holds the networks of another version of refine; train it again";
    }
    if (length != end + CHECK_BYTES) {
        return length < end + CHECK_BYTES ? "is cut short" : "has bytes after its end";
    }
    if (word_at(file + end) != crc32_of(file, end)) {
        return "is damaged: its checksum does not match";
    }
    if (word_at(file + FINEST_AT) == 0) {
        return "states cells of no size";
    }
    for (size_t i = WEIGHTS_AT + 1; i < end; i += BLOCK_BYTES) {
        if ((file[i] & EXPONENT_BITS) == EXPONENT_BITS) {
            return "holds weights that are not finite";
        }
    }
    return NULL;
}

unsigned char *weights_read(node *self, const node_loader *loader, terrain_error **error)
{
    const node_value *named = node_value_of(self, "weights");
    if (named->array || named->file_count != 1) {
        node_fail(self, "weights", error, TERRAIN_BAD_INPUT, "must name one file");
        return NULL;
    }
    if (loader->reserve_memory && !loader->reserve_memory(loader->user, LONGEST_FILE)) {
        node_fail(self, "weights", error, TERRAIN_OVER_LIMIT, "there is no memory left for it");
        return NULL;
    }
    size_t length = 0;
    terrain_error *cause = NULL;
    const char *path = named->files->path;
    unsigned char *file = (unsigned char *)file_read(path, LONGEST_FILE, &length, &cause);
    const char *fault = file ? fault_of(file, length) : "cannot be read, or is too large";
    if (fault) {
        // The reader's own message says more, but shows the path.
        if (cause && !loader->confidential) {
            node_fail(self, "weights", error, TERRAIN_BAD_INPUT, "%s",
                      terrain_error_message(cause));
        } else {
            node_fail(self, "weights", error, TERRAIN_BAD_INPUT, "%s: %s", named->text, fault);
        }
        terrain_error_free(cause);
        free(file);
        return NULL;
    }
    self->key = hash_add(self->key, file, length);
    return file;
}
