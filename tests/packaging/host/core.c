// Uses the core alone: compiles the built-in operators, on a context with threads.
#include <mote/catalog.h>

#include <stdio.h>

int main(void) {
    mote_error error;
    mote_context *context = mote_context_create(NULL, &error);
    mote_catalog *catalog = context ? mote_catalog_create(context, &error) : NULL;
    const mote_operator_info *drag = catalog ? mote_catalog_find(catalog, "drag", &error) : NULL;
    int status = drag ? 0 : 1;
    puts(drag ? drag->lists : error.message);

    mote_catalog_destroy(catalog);
    mote_context_destroy(context);
    return status;
}
