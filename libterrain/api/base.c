#include <terrain/base.h>

#include <stdlib.h>

void terrain_free(void *text)
{
    free(text);
}

const char *terrain_version(void)
{
    return TERRAIN_VERSION;
}
