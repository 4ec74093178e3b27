// The C code that an operator's `@solver` or `@tables` can name.
#include "effect/assets/shape_tables.h"
#include "effect/assets/tables.h"
#include "effect/solver.h"

extern const solver_kind mote_chase_kind;
extern const solver_kind mote_constraints_kind;
extern const solver_kind mote_coulomb_kind;
extern const solver_kind mote_crowd_kind;
extern const solver_kind mote_flee_kind;
extern const solver_kind mote_flock_kind;
extern const solver_kind mote_fluid_kind;
extern const solver_kind mote_grains_kind;
extern const solver_kind mote_nbody_kind;
extern const solver_kind mote_neighbours_kind;

static const solver_kind *const kinds[] = {
    &mote_chase_kind, &mote_constraints_kind, &mote_coulomb_kind, &mote_crowd_kind,
    &mote_flee_kind,  &mote_flock_kind,       &mote_fluid_kind,   &mote_grains_kind,
    &mote_nbody_kind, &mote_neighbours_kind,
};

const solver_kind *mote_find_solver_kind(const char *name) {
    for (int i = 0; i < COUNT_OF(kinds); i++)
        if (same_text(kinds[i]->name, name))
            return kinds[i];
    return NULL;
}

static const struct {
    const char *name;
    table_maker *make;
} makers[] = {
    {"curve", mote_make_curve_table},
    {"image_emitter", mote_make_image_emitter},
    {"mesh_emitter", mote_make_mesh_emitter},
    {"opacity_base", mote_make_opacity_base},
    {"size_base", mote_make_size_base},
    {"collide_convex", mote_make_convex_collider},
    {"collide_field", mote_make_field_collider},
    {"collide_height", mote_make_height_collider},
    {"collide_mesh", mote_make_mesh_collider},
    {"collide_plane", mote_make_plane_collider},
    {"conform", mote_make_conform},
    {NULL, NULL},
};

table_maker *mote_find_table_maker(const char *name) {
    for (int i = 0; makers[i].name; i++)
        if (same_text(makers[i].name, name))
            return makers[i].make;
    return NULL;
}
