#include "export/xml.h"

#include <stdio.h>
#include <string.h>

char *xml_escape(const char *text)
{
    char *escaped = NULL;
    size_t length;
    FILE *stream = open_memstream(&escaped, &length);
    if (!stream) {
        return NULL;
    }
    for (; *text; text++) {
        fprintf(stream, strchr("<>&\"'", *text) ? "&#%d;" : "%c", *text);
    }
    fclose(stream);
    return escaped;
}
