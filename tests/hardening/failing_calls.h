// Makes one call fail, of those that the library and jansson make for memory and files, and counts
// the memory that they hold. The linker sends those calls here.
#pragma once

#include <stdbool.h>
#include <stddef.h>

void failing_calls_install(void);

// Numbers the calls from 0 and makes this one fail. With NO_CALL it notes instead which calls come
// from a chain of callers that it has not seen before.
#define NO_CALL ((size_t)-1)
void failing_calls_begin(size_t doomed);
// Returns how many calls there were.
size_t failing_calls_end(void);

// Of the last run with NO_CALL.
bool call_was_new(size_t number);

// Where the last call that failed was made.
void print_failed_call(void);

// Prints where each block was allocated that has not been freed, and forgets them.
size_t report_leaks(void);
