// Gathers scattered values as integers, and then delivers them to their columns. Integers combine
// exactly, so the result does not depend on which worker came first.
#include "backend/vm/program.h"
#include "base/context.h"
#include "base/threads/parallel.h"

#include <float.h>
#include <math.h>

#define CHUNK 16384       // rows
#define ONE 0x1p48f       // in fixed point
#define ONE_WORD 0x1p15f  // a term below this fits in `words`
#define PREFETCH_AHEAD 32 // terms
#define SIGN 0x80000000u

static uint64_t load(const _Atomic uint64_t *word) {
    return atomic_load_explicit(word, memory_order_relaxed);
}

static void store(_Atomic uint64_t *word, uint64_t bits) {
    atomic_store_explicit(word, bits, memory_order_relaxed);
}

// What a signed sum of two words carries into the bits above them: -1, 0 or 1.
static int carry_of(uint64_t a, uint64_t b) {
    uint64_t sum = a + b;
    return UNLIKELY(((a ^ sum) & (b ^ sum)) >> 63) ? 1 - 2 * (int)(b >> 63) : 0;
}

// Orders floats so that the one to keep is the greatest. No number has the key 0.
static uint32_t key_of(uint32_t bits, scatter_kind kind) {
    uint32_t rising = bits & SIGN ? ~bits : bits | SIGN;
    return kind == SCATTER_MAX ? rising : ~rising;
}

static float value_of(uint32_t key, scatter_kind kind) {
    uint32_t rising = kind == SCATTER_MAX ? key : ~key;
    return float_of_bits(rising & SIGN ? rising ^ SIGN : ~rising);
}

static void carry(vm_sums *sums, const _Atomic uint64_t *word, int64_t amount) {
    atomic_fetch_add(&sums->carries[word - sums->words], (uint64_t)amount);
    if (!atomic_load(&sums->has_carries))
        atomic_store(&sums->has_carries, true);
}

// Carries the upper part of a large term, and returns the rest.
static uint64_t split_term(vm_sums *sums, const _Atomic uint64_t *word, float value) {
    if (isnan(value))
        return 0;

    double words = MIN(MAX(value, -MAX_SCATTERED), MAX_SCATTERED) * (ONE / 0x1p64);
    double upper = floor(words + 0.5);
    carry(sums, word, (int64_t)upper);
    return (uint64_t)(int64_t)((words - upper) * 0x1p64);
}

FORCE_INLINE int add(vm_sums *sums, _Atomic uint64_t *words, bool is_shared, const uint32_t *rows,
                     const uint32_t *values, int count) {
    const uint32_t end = (uint32_t)sums->rows;
    int saturated = 0;
    for (int i = 0; i < count; i++) {
        if (i + PREFETCH_AHEAD < count && rows[i + PREFETCH_AHEAD] < end)
            PREFETCH((const void *)&words[rows[i + PREFETCH_AHEAD]]);
        if (rows[i] >= end)
            continue;

        _Atomic uint64_t *word = &words[rows[i]];
        uint32_t size = values[i] & ~SIGN;
        uint64_t term;
        if (UNLIKELY(size >= bits_of_float(ONE_WORD))) {
            term = split_term(sums, word, float_of_bits(values[i]));
            saturated += size > bits_of_float(MAX_SCATTERED);
        } else {
            term = (uint64_t)(int64_t)(float_of_bits(values[i]) * ONE);
        }

        uint64_t before =
            is_shared ? atomic_fetch_add_explicit(word, term, memory_order_relaxed) : load(word);
        if (!is_shared)
            store(word, before + term);
        if (UNLIKELY(carry_of(before, term)))
            carry(sums, word, carry_of(before, term));
    }
    return saturated;
}

static int keep_extremes(const vm_sums *sums, _Atomic uint64_t *words, const uint32_t *rows,
                         const uint32_t *values, int count) {
    int saturated = 0;
    for (int i = 0; i < count; i++) {
        if (rows[i] >= (uint32_t)sums->rows)
            continue;

        bool is_finite = isfinite(float_of_bits(values[i]));
        uint64_t key = is_finite ? key_of(values[i], sums->kind) : 0;
        uint64_t kept = load(&words[rows[i]]);
        while (key > kept && !atomic_compare_exchange_weak(&words[rows[i]], &kept, key))
            continue;
        saturated += !is_finite;
    }
    return saturated;
}

static bool keeps_extremes(const vm_sums *sums) {
    return sums->kind == SCATTER_MIN || sums->kind == SCATTER_MAX;
}

int mote_vm_scatter(const mote_context *context, int worker, vm_sums *sums, const uint32_t *rows,
                    const uint32_t *values, int count) {
    bool is_shared = sums->copies < context->desc.threads;
    _Atomic uint64_t *words = sums->words + (is_shared ? 0 : worker * sums->stride);
    if (keeps_extremes(sums))
        return keep_extremes(sums, words, rows, values, count);
    return is_shared ? add(sums, words, true, rows, values, count)
                     : add(sums, words, false, rows, values, count);
}

// Delivery

typedef struct delivery {
    vm_sums *sums;
    float *column;
    bool replaces;
    double scale; // from fixed point
} delivery;

// Moves all copies into the first.
static void merge(vm_sums *sums, int first, int end) {
    for (int copy = 1; copy < sums->copies; copy++) {
        _Atomic uint64_t *other = sums->words + copy * sums->stride;
        for (int row = first; row < end; row++) {
            uint64_t a = load(&sums->words[row]);
            uint64_t b = load(&other[row]);
            store(&sums->words[row], keeps_extremes(sums) ? MAX(a, b) : a + b);
            store(&other[row], 0);
            if (UNLIKELY(carry_of(a, b)))
                carry(sums, &sums->words[row], carry_of(a, b));
        }
    }
}

static int64_t take_carries(const vm_sums *sums, int row) {
    uint64_t total = 0;
    for (int copy = 0; copy < sums->copies; copy++) {
        total += load(&sums->carries[copy * sums->stride + row]);
        store(&sums->carries[copy * sums->stride + row], 0);
    }
    return (int64_t)total;
}

static void deliver_extremes(const delivery *job, int first, int end) {
    for (int row = first; row < end; row++) {
        uint32_t key = (uint32_t)load(&job->sums->words[row]);
        if (key == 0)
            continue;

        uint32_t own = job->replaces ? 0 : key_of(bits_of_float(job->column[row]), job->sums->kind);
        job->column[row] = value_of(MAX(key, own), job->sums->kind);
        store(&job->sums->words[row], 0);
    }
}

static void deliver_sums(delivery job, int first, int end) {
    _Atomic uint64_t *words = job.sums->words;
    bool has_carries = atomic_load(&job.sums->has_carries);
    for (int row = first; row < end; row++) {
        double sum = (double)(int64_t)load(&words[row]);
        if (UNLIKELY(has_carries))
            sum += (double)take_carries(job.sums, row) * 0x1p64;
        job.column[row] += (float)(sum * job.scale);
        store(&words[row], 0);
    }
}

static void deliver_bands(const delivery *job) {
    double sum = 0;
    for (int band = MEASURE_BANDS - 1; band >= 0; band--) {
        sum = sum * 0x1p64 + ((double)(int64_t)load(&job->sums->words[band]) +
                              (double)take_carries(job->sums, band) * 0x1p64);
        store(&job->sums->words[band], 0);
    }
    *job->column = (float)MIN(MAX(sum * 0x1p-128 * job->scale, -FLT_MAX), FLT_MAX);
}

static void deliver_chunk(void *argument, int chunk, int worker) {
    (void)worker;
    const delivery *job = argument;
    int first = chunk * CHUNK;
    int end = MIN(first + CHUNK, job->sums->rows);
    merge(job->sums, first, end);
    if (job->replaces)
        *job->column = 0;

    if (keeps_extremes(job->sums))
        deliver_extremes(job, first, end);
    else if (job->replaces)
        deliver_bands(job);
    else
        deliver_sums(*job, first, end);
}

void mote_vm_deliver(const mote_context *context, vm_sums *sums, float *column, bool replaces,
                     int count) {
    delivery job = {.sums = sums, .replaces = replaces};
    job.column = column;
    job.scale = 1.0 / ONE / (sums->kind == SCATTER_MEAN ? MAX(count, 1) : 1);
    mote_parallel_for(context, DIVIDE_UP(sums->rows, CHUNK), deliver_chunk, &job);
    atomic_store(&sums->has_carries, false);
}
