/* How much worse a tier looks than the best one. */
#ifndef UG_LOSS_H
#define UG_LOSS_H

#include "compiler/preview/subject.h"

/* A term's form, in place of the one that it would take. */
typedef struct ug_pick {
    const char *term, *form;
} ug_pick;

typedef struct ug_picks {
    ug_pick *items;
    uint32_t count, capacity;
    bool half; /* The tier also takes half precision. */
} ug_picks;

/* A pick of a form that the term lacks is ignored. */
uint8_t ug_picked_form(const ug_term *term, uint32_t tier, ug_picks picks);

/* By the shading's terms. */
const uint8_t *ug_picked_forms(ug_arena *arena, const ug_shading *shading, uint32_t tier,
                               ug_picks picks);

/* Distances in Oklab, where black to white is 1 and about 0.02 can just be seen. */
typedef struct ug_loss {
    double mean, p99;
} ug_loss;

static inline double ug_loss_score(ug_loss loss) {
    return (loss.mean + loss.p99) / 2;
}

typedef struct ug_judge ug_judge;

/* Scenes are pictures of 512 by 512 pixels, of which one in each 16 by 16 is drawn. */
enum { UG_JUDGE_SPARSE = 4 };

/* Draws the highest tier under several shapes, lights, views and parameter values. The subject has
 * its textures, and `sparse` is as for ug_canvas. A mesh, or a shape that the material names, takes
 * the place of all the shapes. Of the options, it uses the mesh and the threads. Null after an
 * error, which it is if nothing shows. */
ug_judge *ug_open_judge(ug_arena *arena, ug_subject *subject, uint32_t sparse,
                        const ug_compile_options *options, ug_diagnostics *diagnostics);

/* Infinite if the tier does not compile with these picks. It does not depend on the threads. */
ug_loss ug_measure_loss(ug_judge *judge, uint32_t tier, ug_picks picks);

#endif
