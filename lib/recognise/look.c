#include "recognise/look.h"

const char *tb_look_name(int look) {
    static const char *const names[] = {"none",  "genshin", "starrail", "guilty-gear",
                                        "mtoon", "mmd",     NULL};
    return names[look];
}
