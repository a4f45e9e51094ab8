/* SPIRV-Cross spells a float with 32 digits. People read the code, so 0.2f should be 0.2. */
#ifndef UG_LITERALS_H
#define UG_LITERALS_H

/* Rewrites each long float literal with the fewest digits that give the same float. */
void ug_shorten_literals(char *code);

#endif
