// Spawns a sub-emitter's queued requests. MARK_DUE flags those that are due in this substep, and
// WRITE_ROWS writes into each child's row what the birth stage reads of its parent.

uniform uint counters, emitter, requests, inherited, due, columns, strands;
uniform uint request_size, frame_size, inherited_count, strand;
uniform uint substep, substep_count, is_first_substep;

void mark_due() {
    uint request = thread_index();
    if (request >= extent_count(emitter + WAITING))
        return;

    // The first substep also takes those that lie outside the step.
    uint early = load(requests, request * REQUEST_WORDS + REQUEST_SUBSTEP) - substep;
    store(due, request, uint(early == 0u || (early >= substep_count && is_first_substep != 0u)));
}

void write_row() {
    uint row;
    if (!thread_row(counters + SPAWN_BATCH, row))
        return;

    uint request = thread_index() / request_size;
    if (due != NO_ARRAY)
        request = search_prefix_sum(due, load(emitter, SCANNED_REQUESTS), request);

    uint words = requests + request * REQUEST_WORDS;
    store(load(columns, 0u), row, load(words, REQUEST_DT));
    store(load(columns, 1u), row, load(words, REQUEST_PARENT));
    if (strands != NO_ARRAY)
        store(strands, row, strand + load(words, REQUEST_JUMPS));
    for (uint k = 0u; k < frame_size; k++)
        store(load(columns, 2u + k), row, load(words, REQUEST_FRAME + k));
    for (uint k = 0u; k < inherited_count; k++)
        store(load(columns, 2u + frame_size + k), row,
              load(inherited, request * inherited_count + k));
}

void main() {
#ifdef MARK_DUE
    mark_due();
#else
    write_row();
#endif
}
