/* The reference as Markdown and as a man page: one walk over the tables, in two markups. */
#include "jobs/reference/reference.h"

#include "jobs/reference/describe.h"
#include "toonbake/commands.h"

#include <string.h>

/* Each format has one %s, but for `row`, which has the name and its meaning. */
typedef struct markup {
    const char *title;
    const char *heading;
    const char *paragraph;
    const char *code;
    const char *table; /* takes the first column's title */
    const char *row;
    const char *special; /* the characters of running text that need a backslash */
} markup;

static const markup markdown = {
    "# %s reference\n\n<!-- Written by `toonbake reference markdown`. -->\n",
    "\n## %s\n",
    "\n%s\n",
    "\n```text\n%s\n```\n",
    "\n| %s | Meaning |\n|---|---|\n",
    "| `%s` | %s |\n",
    "|*<",
};

static const markup man = {
    ".TH TOONBAKE 1\n.SH NAME\n%s \\- bake and preview toon-shading assets\n",
    ".SH \"%s\"\n",
    ".PP\n\\&%s\n",
    ".PP\n.RS\n.EX\n%s\n.EE\n.RE\n",
    ".\\\" %s\n",
    ".TP\n\\fB%s\\fR\n\\&%s\n",
    "\\-",
};

typedef struct page {
    const markup *style;
    tb_buffer *text;
    tb_arena arena;
} page;

/* Frees `words`. */
static const char *finish(page *self, tb_buffer *words, const char *special) {
    tb_buffer escaped = {0};
    for (const char *at = tb_buffer_text(words); *at; at++) {
        tb_buffer_print(&escaped, "%s%c", strchr(special, *at) ? "\\" : "", *at);
    }
    const char *kept = tb_arena_text(&self->arena, escaped.data, escaped.size);
    tb_buffer_free(&escaped);
    tb_buffer_free(words);
    return kept ? kept : "";
}

static void print_paragraph(page *self, const char *start, const char *end) {
    tb_buffer words = {0};
    tb_buffer_print(&words, "%s%s", start, end);
    tb_buffer_print(self->text, self->style->paragraph, finish(self, &words, self->style->special));
}

static const char *default_item(page *self, const option *row) {
    char *item = tb_arena_alloc(&self->arena, 1, row->item_size);
    if (item && row->item_defaults) {
        row->item_defaults(item);
    }
    return item;
}

static void print_rows(page *self, const option *options, const char *settings,
                       const char *prefix) {
    option_rows table;
    options_flatten(options, &table);
    for (const option *row = table.rows; row < table.rows + table.count; row++) {
        tb_buffer name = {0};
        tb_buffer meaning = {0};
        if (option_has_flag(row) && !prefix) {
            describe_flag(row, &name);
        } else {
            tb_buffer_print(&name, "\"%s%s\"", prefix ? prefix : "", row->name);
        }
        describe_meaning(row, settings, &meaning);
        tb_buffer_print(self->text, self->style->row,
                        finish(self, &name, self->style == &man ? man.special : "|"),
                        finish(self, &meaning, self->style->special));
        if (!row->members) {
            continue;
        }
        const char *inner =
            row->type == OPTION_GROUP ? settings + row->offset : default_item(self, row);
        if (inner) {
            const char *step = row->type == OPTION_GROUP ? "." : "[].";
            print_rows(
                self, row->members, inner,
                tb_arena_format(&self->arena, "%s%s%s", prefix ? prefix : "", row->name, step));
        }
    }
}

static void print_command(page *self, const command *each) {
    const markup *style = self->style;
    tb_buffer usage = {0};
    tb_buffer_print(&usage, "toonbake ");
    describe_usage(each, &usage);
    tb_buffer_print(&usage, "\ntoonbake %s", each->example);
    tb_buffer_print(self->text, style->heading, each->name);
    print_paragraph(self, each->summary, ".");
    tb_buffer_print(self->text, style->code,
                    finish(self, &usage, style == &man ? man.special : ""));
    if (each->details) {
        tb_buffer details = {0};
        tb_spell_flags(each->details, &details);
        print_paragraph(self, tb_buffer_text(&details), "");
        tb_buffer_free(&details);
    }
    const char *settings = command_defaults(each, &self->arena);
    if (settings) {
        tb_buffer_print(self->text, style->table, "Option");
        print_rows(self, each->options, settings, NULL);
    }
    const char *spec = each->spec ? default_item(self, each->spec) : NULL;
    if (spec) {
        tb_buffer_print(self->text, style->table, "Key of the spec");
        print_rows(self, each->spec->members, spec, "");
    }
}

static void print_page(const markup *style, tb_buffer *text) {
    page self = {style, text};
    tb_buffer_print(text, style->title, "toonbake");
    tb_buffer_print(text, style->heading, "Every command");
    print_paragraph(&self,
                    "In a manifest an option's key is its name without the dashes, and the first "
                    "argument's is \"input\". A name in quotes is a key with no flag. ",
                    "Exit codes: 0 done, 1 check found an error, 2 usage, 3 bad or ambiguous "
                    "input, 4 cannot read or write, 5 unsupported or over a limit.");
    tb_buffer_print(text, style->table, "Option");
    print_rows(&self, common_options, (const char *)&(common_settings){0}, NULL);
    for (const command *const *each = commands; *each; each++) {
        print_command(&self, *each);
    }
    tb_arena_free(&self.arena);
}

void reference_markdown(tb_buffer *text) {
    print_page(&markdown, text);
}

void reference_man(tb_buffer *text) {
    print_page(&man, text);
}
