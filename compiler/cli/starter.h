/* The texts that `init` writes, each ending in a zero. tools/embed_starter.lua makes them. */
#ifndef UG_STARTER_H
#define UG_STARTER_H

extern const unsigned char ug_starter_project[];
extern const unsigned char ug_starter_material[];
extern const unsigned char ug_starter_settings[];
extern const unsigned char ug_starter_definitions[];

#endif
