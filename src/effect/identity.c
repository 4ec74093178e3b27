// Computes the digests that identify an effect, and names the columns that a sim keeps. A digest of
// 0 contributes nothing, so a key that only sets live parameters counts as absent.
#include "base/checksum.h"
#include "effect/fuse/fuser.h"
#include "effect/planning.h"
#include "effect/solver.h"
#include "effect/text.h"

#include <stdio.h>

#include <math.h>
#include <stdlib.h>

static uint64_t join(uint64_t digest, uint64_t next) {
    return mote_checksum(digest, &next, sizeof next);
}

static uint64_t digest_text(const char *text) {
    return mote_checksum(0, text, strlen(text));
}

static const char *past_comment(const char *at) {
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\n");
    if (at[0] != '/' || at[1] != '*')
        return at;

    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : at + strlen(at);
}

uint64_t mote_digest_glsl(const char *text) {
    uint64_t digest = 1;
    while (*text) {
        const char *next = past_comment(text + strspn(text, " \t\r\n"));
        if (next == text)
            digest = mote_checksum(digest, next++, 1);
        text = next;
    }
    return digest;
}

bool mote_record_digest(compiler *c, const node *digested, uint64_t digest) {
    for (int i = 0; !digested && i < c->node_digests.count; i++)
        if (!c->node_digests.items[i].node && c->node_digests.items[i].digest == digest)
            return true;
    return PUSH(c->scratch, c->node_digests, (node_digest){digested, digest});
}

static uint64_t digest_scalar(const node *given) {
    double number = 0;
    if (mote_node_is_number(given) && mote_node_number(given, -INFINITY, INFINITY, &number, NULL))
        return mote_checksum(1, &number, sizeof number);
    return digest_text(node_text(given));
}

static uint64_t digest_node(const compiler *c, const node *given);

static uint64_t digest_operators(const compiler *c, const node *list) {
    uint64_t digest = 0;
    for (int i = 0; i < list->entries.count; i++) {
        const node *name;
        const node *parameters;
        if (mote_node_operator(list->entries.items[i].value, &name, &parameters, NULL))
            digest = join(join(digest, digest_text(node_text(name))), digest_node(c, parameters));
    }
    return digest;
}

// Entries are summed, as their order means nothing.
static uint64_t digest_entry(const char *key, uint64_t value) {
    return value ? join(digest_text(key), value) : 0;
}

static uint64_t digest_map(const compiler *c, const node *map, const char *ignored) {
    uint64_t sum = 0;
    for (int i = 0; i < map->entries.count; i++) {
        const char *key = node_text(map->entries.items[i].key);
        const node *value = map->entries.items[i].value;
        if (same_text(key, "code") && value->kind == NODE_SCALAR && !mote_node_is_number(value))
            sum += digest_entry(key, mote_digest_glsl(node_text(value)));
        else if (!mote_has_word(ignored, key))
            sum += digest_entry(key, digest_node(c, value));
    }
    return sum;
}

static uint64_t digest_node(const compiler *c, const node *given) {
    if (!given)
        return 0;
    for (int i = 0; i < c->node_digests.count; i++)
        if (c->node_digests.items[i].node == given)
            return c->node_digests.items[i].digest;

    if (given->kind == NODE_SCALAR)
        return digest_scalar(given);
    if (given->kind == NODE_MAP)
        return digest_map(c, given, "");

    uint64_t digest = 0;
    for (int i = 0; i < given->entries.count; i++)
        digest = join(digest, digest_node(c, given->entries.items[i].value));
    return digest;
}

static uint64_t digest_system(const system_plan *plan) {
    const compiler *c = plan->compiler;
    const node *system = plan->description;
    const solver_kind *mover = plan->mover;

    char ignored[64];
    snprintf(ignored, sizeof ignored, "emit init forces update draw %s", mover ? mover->name : "");
    uint64_t sum = digest_map(c, system, ignored);
    for (int i = 0; i < LIST_KINDS; i++) {
        const node *list = mote_node_get(system, mote_list_names[i]);
        sum += list ? digest_entry(mote_list_names[i], digest_operators(c, list)) : 0;
    }

    if (mover) {
        const node *parameters = mote_node_get(system, mover->name);
        sum += digest_entry(mover->name, digest_map(c, parameters, mover->mover->drawing_keys));
    }
    return sum;
}

// Columns that are not attributes have a space in their names, so they cannot clash with one.
static const char *name_column(const system_plan *plan, int column) {
    static const char *const forces[] = {"accel.x",    "accel.y",    "accel.z",   "damping",
                                         "gyration.x", "gyration.y", "gyration.z"};
    static const char *const pushes[] = {KNOCKBACK_COLUMN, "walk vel.x", "walk vel.y"};
    const particle_system *system = plan->system;
    int extra = column - system->info.column_count;
    if (extra < 0)
        return system->info.columns[column];

    arena *memory = plan->compiler->memory;
    int trail = extra - mote_integrator_columns(plan);
    if (trail < 0 && plan->mover)
        return pushes[extra];
    return trail < 0 ? mote_format_text(memory, "last %s", forces[extra])
                     : mote_format_text(memory, "trail %d", trail);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const named_column *)a)->name, ((const named_column *)b)->name);
}

static bool identify_system(const system_plan *plan) {
    particle_system *system = plan->system;
    named_column *columns = NEW_ARRAY(plan->compiler->memory, named_column, system->state_columns);
    if (!columns)
        return false;

    for (int i = 0; i < system->state_columns; i++) {
        columns[i] = (named_column){name_column(plan, i), i};
        if (!columns[i].name)
            return false;
    }
    qsort(columns, (size_t)system->state_columns, sizeof *columns, compare_names);
    system->identity = (system_identity){digest_system(plan), columns, system->state_columns};
    return true;
}

bool mote_identify_effect(compiler *c, const node *scene) {
    c->effect->digest =
        digest_map(c, scene, "mote seed seconds max_iterations systems camera render");
    if (c->effect->loop_steps > 0) // `loop: true` takes the `seconds`
        c->effect->digest = join(c->effect->digest, (uint64_t)c->effect->loop_steps);
    for (int i = 0; i < c->node_digests.count; i++)
        if (!c->node_digests.items[i].node)
            c->effect->digest += c->node_digests.items[i].digest;

    for (int i = 0; i < c->effect->info.system_count; i++)
        if (!identify_system(&c->plans[i]))
            return false;
    return true;
}
