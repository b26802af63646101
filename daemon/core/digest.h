// SHA-256 in hexadecimal, which names everything that clients see.
#pragma once

#include <jansson.h>
#include <nettle/sha2.h>
#include <stdbool.h>

typedef struct {
    char hex[2 * SHA256_DIGEST_SIZE + 1];
} digest;

digest digest_of(const void *bytes, size_t count);
// The order of an object's keys does not count. Takes over `value`.
digest digest_of_json(json_t *value);
digest digest_finish(struct sha256_ctx *hash);
// HMAC.
digest digest_sign(const char *secret, const char *message);
digest digest_random(void);

// Fails unless `text` has a digest's form, which also makes it safe as a file name.
bool digest_parse(const char *text, digest *result);

// Takes the same time wherever two secrets differ.
bool digest_same_secret(const char *a, const char *b);
