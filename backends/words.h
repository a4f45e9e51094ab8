/* Reading the words of a SPIR-V module. */
#ifndef UG_WORDS_H
#define UG_WORDS_H

#include <spirv/unified1/spirv.h>
#include <stdint.h>

enum { UG_SPIRV_VERSION = 1, UG_SPIRV_BOUND = 3, UG_SPIRV_HEADER = 5 }; /* Words. */

/* Each takes an instruction, or null for none. */
static inline SpvOp ug_opcode(const uint32_t *words) {
    return words ? (SpvOp)(words[0] & SpvOpCodeMask) : SpvOpNop;
}

static inline uint32_t ug_word_count(const uint32_t *words) {
    return words ? words[0] >> SpvWordCountShift : 0;
}

#define UG_EACH_INSTRUCTION(at, spirv) \
    for (const uint32_t *(at) = (spirv).words + UG_SPIRV_HEADER; \
         (at) < (spirv).words + (spirv).count; (at) += *(at) >> SpvWordCountShift)

#endif
