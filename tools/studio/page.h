/* The files of the page, which the build compiles in. */
#ifndef TOONBAKE_TOOLS_STUDIO_PAGE_H
#define TOONBAKE_TOOLS_STUDIO_PAGE_H

typedef struct page_file {
    const char *name;
    const char *text;
} page_file;

/* Ends with a zeroed row. */
extern const page_file page_files[];

#endif
