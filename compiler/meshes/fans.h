/* The corners that meet at each point, across seams and hard edges. Corner c of triangle t has the
 * number 3t + c. */
#ifndef UG_FANS_H
#define UG_FANS_H

#include "compiler/meshes/model.h"

typedef struct ug_fans {
    const uint32_t *points; /* By corner. Those in one place have the same. */
    const uint32_t *starts; /* By point, and one more: where its corners are in the next. */
    const uint32_t *corners;
} ug_fans;

ug_fans ug_find_fans(ug_arena *arena, const ug_model *model);

typedef struct ug_fan {
    const uint32_t *corners;
    uint32_t count, step;
} ug_fan;

/* Those at this corner's point: corners[0], corners[step] and so on, below `count`. The step is
 * more than 1 where hundreds meet, so that work on each corner's fan stays linear. */
static inline ug_fan ug_fan_at(const ug_fans *fans, uint32_t corner) {
    const uint32_t *start = fans->starts + fans->points[corner];
    return (ug_fan){fans->corners + start[0], start[1] - start[0], 1 + (start[1] - start[0]) / 300};
}

#endif
