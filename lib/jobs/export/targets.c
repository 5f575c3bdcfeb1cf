/* The programs that `export` writes for. */
#include "jobs/export/export.h"
#include "jobs/export/godot.h"
#include "jobs/export/three.h"
#include "jobs/export/unity.h"
#include "jobs/export/vrm.h"

static const export_target targets[] = {
    {"godot", export_godot},
    {"unity", export_unity},
    {"three", export_three},
    {"vrm", export_vrm},
    {0},
};

const export_target *export_target_at(int target) {
    return targets[target].name ? &targets[target] : NULL;
}

const char *export_target_name(int target) {
    return targets[target].name;
}
