/* The files that the library sees in the studio: those in the project's folder, one in memory, and,
 * only to be read, those that its manifest leads to. */
#ifndef TOONBAKE_TOOLS_STUDIO_FILES_H
#define TOONBAKE_TOOLS_STUDIO_FILES_H

#include "keepsakes.h"

#include <jansson.h>

/* What is written in this folder of the project goes to `memory`, and never to the disk. */
#define MEMORY_FOLDER ".toonbake/memory/"

typedef struct project_files {
    tb_arena arena;
    const char *root; /* absolute, with links followed and a slash at its end; or NULL */
    const char *manifest;
    bool learning;    /* the user's own manifest is being run, so all that it reads is granted */
    bool may_learn;   /* the manifest is as the user saved it, and has not been run since */
    json_t *granted;  /* outside the root, the set of paths that may be read */
    json_t *folders;  /* and the set of folders whose files may be read */
    json_t *watched;  /* from each path that was looked at to its state */
    json_t *written;  /* from each that we wrote to the time of that change */
    json_t *refused;  /* the set of paths that this run was denied */
    int64_t revision; /* the count of changes to watched files, ours too */
    tb_log trouble;   /* why this run could not read or write */
    bool strayed;     /* and whether that was a write outside the root */
    tb_buffer memory;
    keepsakes *kept; /* takes what this run replaces, or NULL */
} project_files;

/* These two return false if memory runs out. */
bool files_start(project_files *self);
bool files_open(project_files *self, const char *manifest);
void files_free(project_files *self);

/* Sets the host's file callbacks. Its `user` must start with a project_files. */
void files_serve(tb_host *host);

/* Whether a path, with links followed, lies below the root. */
bool files_in_project(const project_files *self, const char *path);

/* Puts the files of `kept` back, and keeps what they replace. */
tb_status files_swap(project_files *self, keepsakes *kept);

/* Counts what other programs have changed since the last look. */
void files_look_for_changes(project_files *self);

#endif
