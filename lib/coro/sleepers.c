// Keeps a hart's sleepers in a treap: a search tree by deadline that is also a heap by random
// weight, and so is about 2 ln n deep whatever the deadlines are.
#include "scheduler.h"

// Each task knows the pointer that leads to it, so it can be removed without a search.
INLINE void hang(struct coro **link, struct coro *task)
{
    *link = task;
    task->link = link;
}

// Divides a subtree between the two sides of `task`. Equal deadlines were there first.
INLINE void split(struct coro *tree, struct coro *task, coro_time deadline)
{
    struct coro **earlier = &task->earlier, **later = &task->later;
    while (tree != NULL) {
        if (tree->deadline <= deadline) {
            hang(earlier, tree);
            earlier = &tree->later;
            tree = tree->later;
        } else {
            hang(later, tree);
            later = &tree->earlier;
            tree = tree->earlier;
        }
    }
    *earlier = *later = NULL;
}

RARE void coro_sleepers_add(struct coro_hart *hart, struct coro *task, coro_time deadline)
{
    INVARIANT(LOCKED() && (task->flags & TIMED));
    // A linear congruential generator of full period; only its high bits are good.
    hart->seed = hart->seed * 69069 + 1;
    uint16_t weight = (uint16_t)(hart->seed >> 16);
    struct coro **link = &hart->sleepers, *tree;
    while ((tree = *link) != NULL && tree->weight > weight)
        link = tree->deadline <= deadline ? &tree->later : &tree->earlier;
    task->deadline = deadline;
    task->weight = weight;
    hang(link, task);
    split(tree, task, deadline);
}

// Zips the task's two subtrees together in its place.
RARE void coro_sleepers_remove(struct coro *task)
{
    INVARIANT(LOCKED() && *task->link == task);
    struct coro **link = task->link, *earlier = task->earlier, *later = task->later;
    while (earlier != NULL || later != NULL) {
        if (later == NULL || (earlier != NULL && earlier->weight > later->weight)) {
            hang(link, earlier);
            link = &earlier->later;
            earlier = *link;
        } else {
            hang(link, later);
            link = &later->earlier;
            later = *link;
        }
    }
    *link = NULL;
}

struct coro *coro_sleepers_first(const struct coro_hart *hart)
{
    struct coro *first = hart->sleepers;
    while (first != NULL && first->earlier != NULL)
        first = first->earlier;
    return first;
}
