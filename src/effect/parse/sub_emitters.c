// Connects sub-emitters to their source systems, and works out which events have subscribers.
#include "base/suggest.h"
#include "effect/planning.h"

#define DEFAULT_MAX_EVENTS 4096

static bool read_event(const node *given, int *event, mote_error *error) {
    static const char *const names[] = {"birth", "death", "collision", NULL};
    if (mote_node_is_number(given))
        return mote_node_int(given, 0, MOTE_EVENT_BIRTH - 1, event, error);

    int choice = 0;
    bool read = mote_node_choice(given, names, "event", &choice, error);
    *event = MOTE_EVENT_BIRTH + choice;
    return read;
}

static bool report_unknown(const system_plan *parents, const node *name) {
    suggestion search = {.wrong = node_text(name)};
    mote_suggest(&search, "color");
    for (int i = 0; i < parents->attributes.count; i++)
        mote_suggest(&search, parents->attributes.items[i].name);
    return FAIL_AT(parents->compiler->error, name->where, "\"%s\" has no attribute \"%s\"%s",
                   parents->system->info.name, search.wrong, mote_suggestion_hint(&search));
}

static bool is_in_file(const system_plan *plan, const operator_plan *op, int number) {
    const attribute *wanted = &plan->attributes.items[number];
    for (int i = 0; i < op->points.column_count; i++)
        if (op->point_slots[i] >= wanted->slot &&
            op->point_slots[i] < wanted->slot + wanted->type->size)
            return true;
    return false;
}

static bool inherit(system_plan *plan, operator_plan *op, const node *name) {
    compiler *c = plan->compiler;
    system_plan *parents = &c->plans[op->source->system];
    if (!mote_node_check_kind(name, NODE_SCALAR, c->error))
        return false;

    const char *text = node_text(name);
    int theirs = mote_find_attribute(parents, same_text(text, "color") ? "Cd" : text);
    if (theirs < 0)
        return report_unknown(parents, name);
    if (theirs <= ATTRIBUTE_VEL || (theirs >= ATTRIBUTE_ACCEL && theirs < STANDARD_ATTRIBUTES))
        return FAIL_AT(c->error, name->where,
                       "%s cannot be inherited; a child starts at its parent, has its id as "
                       "`parent`, and takes its velocity by `inherit_velocity`",
                       text);

    attribute *handed = &parents->attributes.items[theirs];
    handed->is_stored = true;
    inheritance result = {theirs,
                          mote_require_attribute(plan, handed->name, handed->type, name->where)};
    if (result.child >= 0 && is_in_file(plan, op, result.child))
        return FAIL_AT(c->error, name->where,
                       "%s cannot be inherited, as this emitter's file has it too", text);
    return result.child >= 0 && PUSH(c->scratch, op->inherited, result);
}

static bool read_source(system_plan *plan, operator_plan *op, const node *name) {
    compiler *c = plan->compiler;
    const node *event = mote_emission_node(op, "event");
    const node *inherited = mote_emission_node(op, "inherit");
    birth_source *result = op->source = NEW(c->memory, birth_source);
    if (!result || !mote_read_system_name(c, name, &result->system))
        return false;

    result->event = EVENT_TRAIL;
    if ((event && !read_event(event, &result->event, c->error)) ||
        !mote_node_bool(mote_emission_node(op, "align"), "align", &result->aligns, c->error) ||
        !mote_node_check_kind(inherited, NODE_LIST, c->error) ||
        mote_require_attribute(plan, "parent", vector_type(SCALAR_UINT, 1), name->where) < 0)
        return false;

    for (int i = 0; inherited && i < inherited->entries.count; i++)
        if (!inherit(plan, op, inherited->entries.items[i].value))
            return false;

    system_events *events = &c->effect->systems[result->system].events;
    events->subscribed |= EVENT_BIT(result->event);
    return PUSH(c->memory, events->listeners,
                (listener){(int)(plan - c->plans), (int)(op - plan->operators.items)});
}

bool mote_find_sources(system_plan *plan) {
    static const char *const dependents[] = {"event", "inherit", "align"};
    for (int i = 0; i < plan->operators.count && plan->operators.items[i].list == LIST_EMIT; i++) {
        operator_plan *op = &plan->operators.items[i];
        const node *name = mote_emission_node(op, "source");
        if (name && !read_source(plan, op, name))
            return false;

        for (int k = 0; !name && k < COUNT_OF(dependents); k++)
            if (mote_emission_node(op, dependents[k]))
                return FAIL_AT(plan->compiler->error, mote_emission_node(op, dependents[k])->where,
                               "`%s` needs a `source`, the system of the parents", dependents[k]);
    }
    return true;
}

static bool raises(const system_plan *plan) {
    for (int i = 0; i < plan->operators.count; i++)
        if (plan->operators.items[i].shader->raised_at.source)
            return true;
    return false;
}

// With no `events` list, the host gets each raised event that no sub-emitter listens to.
static bool read_reported(const system_plan *plan, system_events *events) {
    mote_error *error = plan->compiler->error;
    const node *list = mote_node_get(plan->description, "events");
    if (!list && raises(plan))
        events->reported = RAISED_EVENTS & ~events->subscribed;
    if (!mote_node_check_kind(list, NODE_LIST, error))
        return false;

    for (int i = 0; list && i < list->entries.count; i++) {
        int event = 0;
        if (!read_event(list->entries.items[i].value, &event, error))
            return false;
        events->reported |= EVENT_BIT(event);
    }
    return true;
}

bool mote_resolve_events(system_plan *plan) {
    compiler *c = plan->compiler;
    system_events *events = &plan->system->events;
    int most = DEFAULT_MAX_EVENTS;
    if (!read_reported(plan, events) ||
        !mote_node_int(mote_node_get(plan->description, "max_events"), 1, MAX_POINTS, &most,
                       c->error))
        return false;

    events->subscribed |= events->reported;
    plan->system->max_events = events->reported ? most : 0;
    plan->system->limits_events = mote_node_get(plan->description, "max_events") != NULL;
    return true;
}

bool mote_find_source_columns(const system_plan *plan, const operator_plan *op) {
    compiler *c = plan->compiler;
    const attribute *own = plan->attributes.items;
    const attribute *theirs = c->plans[op->source->system].attributes.items;
    op->source->parent_column = own[mote_find_attribute(plan, "parent")].column;

    for (int i = 0; i < op->inherited.count; i++) {
        inheritance pair = op->inherited.items[i];
        for (int k = 0; k < own[pair.child].type->size; k++)
            if (!PUSH(
                    c->memory, op->source->inherited,
                    (inherited_column){theirs[pair.parent].column + k, own[pair.child].column + k}))
                return false;
    }
    return true;
}

static bool check_happens(const system_plan *plan, const node *given) {
    mote_error *error = plan->compiler->error;
    const char *name = plan->system->info.name;
    int event = 0;
    if (!read_event(given, &event, error))
        return false;

    if (event < MOTE_EVENT_BIRTH && !plan->may_raise)
        return FAIL_AT(error, given->where,
                       "nothing in \"%s\" raises an event; give it a `raise_event`", name);
    if (event < MOTE_EVENT_BIRTH && !(plan->may_raise & EVENT_BIT(event)))
        return FAIL_AT(error, given->where, "\"%s\" raises event %d, but never event %d", name,
                       lowest_bit(plan->may_raise), event);
    if (event == MOTE_EVENT_DEATH && !plan->system->may_kill)
        return FAIL_AT(error, given->where, "nothing in \"%s\" dies; give its emitter a `life`",
                       name);
    if (event == MOTE_EVENT_COLLISION && !plan->attributes.items[ATTRIBUTE_HIT_N].is_named)
        return FAIL_AT(error, given->where, "nothing in \"%s\" collides; give it a collider", name);
    return true;
}

bool mote_check_events(system_plan *plan) {
    compiler *c = plan->compiler;
    const system_events *events = &plan->system->events;
    for (int i = 0; i < events->listeners.count; i++) {
        listener at = events->listeners.items[i];
        const operator_plan *op = &c->plans[at.system].operators.items[at.emitter];
        if (op->source->event != EVENT_TRAIL &&
            !check_happens(plan, mote_emission_node(op, "event")))
            return false;
    }

    const node *list = mote_node_get(plan->description, "events");
    for (int i = 0; list && i < list->entries.count; i++)
        if (!check_happens(plan, list->entries.items[i].value))
            return false;

    const node *most = mote_node_get(plan->description, "max_events");
    return !most || events->reported & (plan->may_raise | ~RAISED_EVENTS) ||
           FAIL_AT(
               c->error, most->where,
               "`max_events` limits the events that are reported to the host, which gets none from "
               "\"%s\"; list them in `events`",
               plan->system->info.name);
}
