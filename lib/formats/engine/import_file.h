/* The files in which engines keep an asset's import settings: Unity's .meta and Godot 4's .import.
 * Unity's keys and values were read from its source and from public projects, and never run. */
#ifndef TOONBAKE_FORMATS_ENGINE_IMPORT_FILE_H
#define TOONBAKE_FORMATS_ENGINE_IMPORT_FILE_H

#include "conventions/import_needs.h"
#include "formats/engine/settings_text.h"

#define TB_GUID_DIGITS 32

/* Appends a tb_import_fault to `faults` for each setting in `text` that would damage the asset. */
tb_status tb_import_audit(const tb_import_needs *needs, tb_engine engine, tb_span text,
                          tb_buffer *faults, tb_log *log);

/* Appends `text`, which may be empty, with the settings that are wanted. All other bytes are kept.
 * `guid` is used only for a new .meta. */
tb_status tb_import_write(const tb_import_needs *needs, tb_engine engine, tb_span text,
                          const char *guid, tb_buffer *file, tb_log *log);

#endif
