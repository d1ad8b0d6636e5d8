/* An intrusive doubly linked list. All zeroes is an empty list, or a link that is in no list. */
#pragma once

#include <stdbool.h>

#include "base/macros.h"

struct list_link {
    struct list_link *previous;
    struct list_link *next;
};

struct list {
    struct list_link *first;
    struct list_link *last;
    size_t count;
};

/* `link` must be in this list or in none. */
static inline bool list_holds(const struct list *list, const struct list_link *link)
{
    return link->previous != NULL || list->first == link;
}

static inline void list_append(struct list *list, struct list_link *link)
{
    *link = (struct list_link){.previous = list->last};
    *(list->last != NULL ? &list->last->next : &list->first) = link;
    list->last = link;
    list->count++;
}

/* Does nothing when `link` is in no list. */
static inline void list_remove(struct list *list, struct list_link *link)
{
    if (!list_holds(list, link)) {
        return;
    }
    *(list->first == link ? &list->first : &link->previous->next) = link->next;
    *(link->next != NULL ? &link->next->previous : &list->last) = link->previous;
    *link = (struct list_link){0};
    list->count--;
}

static inline void *list_item(struct list_link *link, size_t offset)
{
    return link == NULL ? NULL : (char *)link - offset;
}

/* The object that holds `link`, or NULL for a NULL link. */
#define LIST_ITEM(link, type, member) ((type *)list_item(link, offsetof(type, member)))

/* Declares `item`. The body may remove or free that item, but no other. */
/* NOLINTBEGIN(bugprone-macro-parentheses): types and declarators */
#define LIST_EACH(item, list, type, member)                                                        \
    for (type *item = LIST_ITEM((list)->first, type, member), *item##_next = NULL;                 \
         item != NULL && (item##_next = LIST_ITEM(item->member.next, type, member), true);         \
         item = item##_next)
/* NOLINTEND(bugprone-macro-parentheses) */
