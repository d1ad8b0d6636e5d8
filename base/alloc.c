#include "base/alloc.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/contract.h"

static void *checked(void *block)
{
    if (block == NULL) {
        contract_broken("out of memory", __FILE__, __LINE__);
    }
    return block;
}

void *allocate(size_t size)
{
    return checked(malloc(MAX(size, 1)));
}

void *allocate_zeroed(size_t count, size_t size)
{
    return checked(calloc(MAX(count, 1), size));
}

void *reallocate(void *block, size_t size)
{
    return checked(realloc(block, MAX(size, 1)));
}

void *allocate_aligned(size_t alignment, size_t size)
{
    return memset(checked(aligned_alloc(alignment, size)), 0, size);
}

char *text_copy(const char *text)
{
    return checked(strdup(text));
}

char *text_format(const char *format, ...)
{
    char *text = NULL;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return checked(length < 0 ? NULL : text);
}
