/* A preshader: scalar steps that ug_parameters_finish runs in order, after it has clamped the
 * parameters. The runtime's header declares the steps, since the runtime is their one interpreter.
 *
 * An operand is a word in one of three places, and ug_step_operand makes one:
 *   UG_IN_REGISTER  one of UG_REGISTER_COUNT scratch words, which are 0 at the start of each run
 *   UG_IN_BLOCK     the word of the parameter block at byte 4 * index: a parameter or the tail
 *   UG_IN_CONSTANT  one of `constants`, and so never a destination
 * An operand that the op does not read is 0. A step reads before it writes.
 *
 * A word is a float, or the bits of an int or a uint; docs/internals/pack-format.md gives each op's
 * formula. A bool is an int in the block, and elsewhere the float 0 or 1. The tail counts in the
 * block's size, but is none of its members. */
#ifndef UG_PRESHADER_H
#define UG_PRESHADER_H

#include "compiler/support/arena.h"
#include "runtime/underglow.h"

typedef struct ug_preshader {
    UG_ARRAY(ug_preshader_step) steps;
    UG_ARRAY(uint32_t) constants;
} ug_preshader;

static inline uint32_t ug_step_operand(ug_step_place place, uint32_t index) {
    return index * 4 + (uint32_t)place;
}

/* Fills the block's tail as the runtime would. It neither clamps nor checks operands. */
void ug_run_preshader(const ug_preshader *preshader, void *block);

#endif
