// Sorting nodes so that inputs come first: a depth-first search on a stack of its own, since a
// chain may be as long as the graph.
#include "base/text.h"
#include "graph/loader.h"

#include <stdlib.h>

enum { MOST_NAMED = 8 };

typedef struct {
    item *reader;
    size_t next_setting;
} visit;

// The last visit reads `source`, which is lower on the stack.
static void report_cycle(loader *self, const visit *stack, size_t depth, const item *source)
{
    const visit *last = &stack[depth - 1];
    const char *names = source->node.name;
    for (size_t i = depth; names && i-- > 0;) {
        bool enough = depth - i > MOST_NAMED;
        names = keep_text(
            self, text_format("%s -> %s", names, enough ? "..." : stack[i].reader->node.name));
        if (enough || stack[i].reader == source) {
            break;
        }
    }
    const char *setting = last->reader->node.op->settings[last->next_setting - 1].name;
    problem(self, MEMBER(last->reader->at, setting), "this link closes a cycle: %s", names);
    last->reader->broken = true;
}

static void sort_from(loader *self, item *start, visit *stack, const node **sorted)
{
    size_t depth = 0;
    stack[depth++] = (visit){start};
    start->state = ITEM_OPEN;
    while (depth > 0) {
        visit *top = &stack[depth - 1];
        node *reader = &top->reader->node;
        if (top->next_setting == reader->op->setting_count) {
            top->reader->state = ITEM_SORTED;
            reader->index = self->result->graph.node_count++;
            sorted[reader->index] = reader;
            depth--;
            continue;
        }
        item *source = item_of(reader->values[top->next_setting++].link.node);
        if (source && source->state == ITEM_UNSORTED) {
            source->state = ITEM_OPEN;
            stack[depth++] = (visit){source};
        } else if (source && source->state == ITEM_OPEN && !self->stopped) {
            report_cycle(self, stack, depth, source);
        }
    }
}

void items_sort(loader *self)
{
    size_t count = self->result->items.count;
    visit *stack = scratch_memory(self, count * sizeof *stack);
    const node **sorted = keep_memory(self, count, sizeof(const node *));
    self->result->graph.nodes = sorted;
    for (size_t i = 0; stack && sorted && i < count; i++) {
        if (self->result->items.items[i]->state == ITEM_UNSORTED) {
            sort_from(self, self->result->items.items[i], stack, sorted);
        }
    }
}
