/* Compiled materials to files. Each call reports what goes wrong, and returns whether all went
 * well. */
#ifndef UG_OUTPUTS_H
#define UG_OUTPUTS_H

#include "compiler/pack/compiled.h"

/* Whether a file can have the name. The rule is that of the strictest system. */
bool ug_is_safe_name(const char *name);

/* Whether its names can be parts of file names. */
bool ug_check_file_names(const ug_compiled *material, ug_diagnostics *diagnostics);

/* Whether `path` is free to be written: not one of the `inputs`, and no folder or device. */
bool ug_check_destination(const char *path, const ug_strings *inputs, ug_diagnostics *diagnostics);

/* As ug_write_file, for what people commit, and as ug_write_product. */
bool ug_save_file(const char *path, ug_bytes contents, ug_diagnostics *diagnostics);
bool ug_save_product(const char *path, ug_bytes contents, ug_diagnostics *diagnostics);

/* Takes what a call of drafts.h returned. */
bool ug_check_written(const char *path, const char *reason, ug_diagnostics *diagnostics);

/* Whether a folder is there, or nothing is. */
bool ug_check_folder(const char *folder, ug_diagnostics *diagnostics);

#endif
