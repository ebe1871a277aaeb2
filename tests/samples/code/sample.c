#include <stdio.h>
#include "scales.h"

#define MAX_LOAD 40 /* In tonnes. */
#define IS_HEAVY(crate) /* a comment inside */ \
    (tonnes_of(crate) > MAX_LOAD)

/* Lifts crates onto a ship. */
typedef struct crane {
    int reach;
    void (*lower)(void);
} crane;

typedef struct berth { int number; } berth_t, *berth_p;

static struct shift { int hours; } shifts[] = {
    {8},
};

int moor(berth_t *berth);

static int lift(crane *self, struct crate *crate)
{
    const char *note = "weigh"; /* weigh */
    for_each_hook(self, hook) {
        note = 0;
    }
    return self->scale->weigh(crate) < MAX_LOAD;
}
