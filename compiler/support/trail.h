/* A trail is all that some work asked of the file system, with a digest of each answer. While the
 * answers stay the same, so does the work's result.
 *
 * The calls of files.h that read leave their own marks, on the trail of the thread or of whoever
 * started its loop. So nothing can be read and forgotten, and a file that changes under the work
 * is marked with what the work saw. */
#ifndef UG_TRAIL_H
#define UG_TRAIL_H

#include "compiler/support/digest.h"

typedef enum ug_question {
    UG_ASKED_CONTENTS,
    UG_ASKED_KIND,
    UG_ASKED_REAL_PATH,
    UG_ASKED_LOCK_ENTRY, /* Of the material that the detail names. */
    UG_ASKED_BASE,       /* The result holds the base, so it serves no other checkout. */
    UG_QUESTION_COUNT
} ug_question;

typedef struct ug_mark {
    ug_question question;
    const char *path, *detail;
    ug_digest answer;
} ug_mark;

typedef UG_ARRAY(ug_mark) ug_marks;

/* Fill the first two, and leave the rest zero. */
typedef struct ug_trail {
    /* What the project's paths start with: "" or a folder and its slash. Results are stored without
     * it, so that checkouts share them. */
    const char *base;
    const char *real_base; /* That folder, absolute and without links. Ends in a slash. */
    struct ug_trail_link *_Atomic last;
    _Atomic bool is_broken; /* Memory ran out, or the work depends on more than files. */
} ug_trail;

/* Makes it the thread's trail, and returns the one before. Null is none. */
ug_trail *ug_follow_trail(ug_trail *trail);
ug_trail *ug_current_trail(void);

/* These do nothing without a trail. */
void ug_leave_mark(ug_mark mark);
void ug_mark_contents(const char *path, ug_bytes contents);
void ug_mark_answer(ug_question question, const char *path, const char *answer);
void ug_mark_real_path(const char *path, const char *real);

/* Each distinct mark, in an order that does not depend on threads. */
ug_marks ug_list_marks(ug_arena *arena, const ug_trail *trail);

/* Drops its marks. */
void ug_clear_trail(ug_trail *trail);

#endif
