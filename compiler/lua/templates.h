/* templates/, compiled to bytecode by templates/embed.c. */
#ifndef UG_TEMPLATES_H
#define UG_TEMPLATES_H

#include <stddef.h>

typedef struct ug_template {
    const char *name; /* Its path without the extension, such as "library/specular". */
    const unsigned char *code;
    size_t size;
} ug_template;

/* A global or a field, such as "light.specular", and the template that defines it. So a run loads
 * only the templates that it uses. */
typedef struct ug_export {
    const char *name, *template_name;
} ug_export;

/* Each list ends in an entry without a name. */
extern const ug_template ug_templates[];
extern const ug_export ug_exports[];

#endif
