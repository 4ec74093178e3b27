// Blends cards into the framebuffer, a band of rows at a time and from the nearest to the furthest.
#include "render/software/compositor.h"

#include "base/context.h"
#include "base/threads/parallel.h"
#include "render/software/card_setup.h"
#include "render/software/spot_bins.h"

#define CHUNK_WORDS (SORTED_CHUNK / 32)
#define FETCH_AHEAD 24 // cards
#define BATCH 64       // cards that a band picks out, and fetches ahead

struct compositor {
    const mote_context *context;
    card_textures textures;

    // For each chunk of cards, from the nearest. Each band has a bit for each card, which is set if
    // they overlap and it is not in the bins.
    spot_bins *bins;
    uint32_t *bits;
    bool *has_bits;
};

typedef struct composition {
    const compositor *compositor;
    card_view view;
    card_queue queue;
    spot_source spots;     // with no `functions` if all cards are set up in full
    int bit_rows, sharing; // a band's row is its number, shifted right by `sharing`
} composition;

static uint32_t *bits_of(const composition *job, int chunk, int row) {
    return job->compositor->bits + ((size_t)chunk * job->bit_rows + row) * CHUNK_WORDS;
}

// Counted from the nearest.
static int slot_at(const composition *job, int index) {
    return sort_item(job->queue.order[job->queue.count - 1 - index]);
}

static const mote_card *card_at(const composition *job, int index) {
    return &job->queue.cards[slot_at(job, index)];
}

FORCE_INLINE void fetch_card(const mote_card *card) {
    PREFETCH(card);
    PREFETCH(&card->ends[1].side);
    PREFETCH(&card->softness);
}

compositor *mote_compositor_create(arena *memory, const draw_list *list) {
    compositor *self = NEW(memory, compositor);
    if (!self || !mote_make_card_textures(memory, list, &self->textures))
        return NULL;

    self->context = memory->context;
    return self;
}

bool mote_compositor_reserve(compositor *self, const draw_list *list) {
    size_t chunks = (size_t)list->capacity / SORTED_CHUNK + 1;
    return mote_replace(self->context, &self->bits, chunks, MAX_BAND_GROUPS * SORTED_CHUNK / 8) &&
           mote_replace(self->context, &self->has_bits, chunks, sizeof(bool)) &&
           (!list->spots || mote_replace(self->context, &self->bins, chunks, sizeof(spot_bins)));
}

void mote_compositor_destroy(compositor *self) {
    if (!self)
        return;

    mote_release(self->context, self->bits);
    mote_release(self->context, self->has_bits);
    mote_release(self->context, self->bins);
}

static int band_pitch(const hdr_framebuffer *framebuffer) {
    return framebuffer->levels[0].stride * (MATTER_RUN + (framebuffer->matter ? 3 : 0));
}

size_t mote_compositor_scratch_size(const hdr_framebuffer *framebuffer) {
    return MAX((size_t)band_pitch(framebuffer) * CARD_BAND * sizeof(float), sizeof(spot_scratch));
}

// Most cards lie in one band or two, which then takes no branch.
FORCE_INLINE void mark_bands(uint32_t *words, uint32_t bit, band_range range, int sharing) {
    if (range == 0)
        return;

    uint32_t first = first_group(range, sharing), last = last_group(range, sharing);
    words[first * CHUNK_WORDS] |= bit;
    words[last * CHUNK_WORDS] |= bit;
    for (uint32_t row = first + 1; row < last; row++)
        words[row * CHUNK_WORDS] |= bit;
}

// Bins the spots, and marks the other cards. Those lie scattered in memory, so each is fetched
// early.
static void find_bands(void *argument, int chunk, int worker) {
    const composition *job = argument;
    const compositor *self = job->compositor;
    spot_scratch *scratch = worker_scratch(job->view.framebuffer->context, worker);
    if (job->spots.functions)
        mote_bin_spots(&job->spots, chunk, scratch, &self->bins[chunk]);

    int first = chunk * SORTED_CHUNK, end = MIN(first + SORTED_CHUNK, job->queue.count);
    uint32_t *bits = bits_of(job, chunk, 0);
    bool has_bits = false;
    for (int i = first; i < end; i++) {
        if (job->spots.functions && scratch->ranges[i - first] != NOT_A_SPOT)
            continue;
        if (!has_bits)
            memset(bits, 0, (size_t)job->bit_rows * CHUNK_WORDS * sizeof *bits);

        has_bits = true;
        fetch_card(card_at(job, MIN(i + FETCH_AHEAD, end - 1)));
        mark_bands(bits + (i - first) / 32, 1u << i % 32,
                   mote_card_bands(&job->view, card_at(job, i)), job->sharing);
    }
    self->has_bits[chunk] = has_bits;
}

static void clear_band(const card_band *band) {
    for (float *row = band->rows; row < band->rows + CARD_BAND * band->pitch; row += band->pitch) {
        memset(row, 0, (size_t)band->pitch * sizeof *row);
        for (int x = 0; x < band->stride; x++)
            row[3 * band->stride + x] = 1;
    }
}

static void composite_row(const float *light, const float *transmittance,
                          const framebuffer_level *level, float *behind) {
    for (int k = 0; k < 3; k++, light += level->stride, behind += level->stride)
        for (int x = 0; x < level->width; x++)
            behind[x] = behind[x] * transmittance[x] + light[x];
}

static void composite_band(const hdr_framebuffer *framebuffer, const card_band *band) {
    const framebuffer_level *level = &framebuffer->levels[0];
    for (int y = band->top; y < MIN(band->top + CARD_BAND, level->height); y++) {
        const float *light = band->rows + (y - band->top) * band->pitch;
        const float *transmittance = light + 3 * band->stride;
        composite_row(light, transmittance, level, framebuffer_row(level, y));
        if (framebuffer->matter)
            composite_row(light + MATTER_RUN * band->stride, transmittance, level,
                          matter_row(framebuffer, y));

        float *coverage = plane_row(framebuffer, framebuffer->coverage, y);
        for (int x = 0; x < level->width; x++)
            coverage[x] = 1 - (1 - coverage[x]) * transmittance[x];
    }
}

static void tint_band(const hdr_framebuffer *framebuffer, const card_band *band) {
    const planar_image behind[2] = {level_image(framebuffer, 0), framebuffer->backdrop};
    for (int i = 0; i < 2 && behind[i].width > 0; i++) {
        for (int run = 0; run < 3 * band->height; run++) {
            const float *absorbed = band->rows + run / 3 * band->pitch + run % 3 * band->stride;
            float *row = planar_row(&behind[i], run % 3, band->top + run / 3);
            for (int x = 0; x < band->width; x++)
                row[x] *= MAX(1 - absorbed[x], 0);
        }
    }
}

typedef struct picking {
    int cards[BATCH + 32];
    int count;
} picking;

// Picks a band's next cards, from the word `*next` of a chunk's bits on. Few bits of a word are
// set, so the first two are taken with no branch.
static void pick_cards(const composition *job, int chunk, int row, int *next, picking *picked) {
    const uint32_t *words = bits_of(job, chunk, row);
    int count = 0, word = *next;
    for (; word < CHUNK_WORDS && count < BATCH; word++) {
        uint32_t bits = words[word];
        int first = chunk * SORTED_CHUNK + 32 * word;
        UNROLL
        for (int i = 0; i < 2; i++, bits &= bits - 1) {
            picked->cards[count] = first + lowest_bit(bits | 1u << 31);
            count += bits != 0;
        }
        for (; bits; bits &= bits - 1)
            picked->cards[count++] = first + lowest_bit(bits);
    }
    *next = word;
    picked->count = count;
}

typedef struct band_job {
    card_band band;
    int row;
    bool is_cleared;
    const round_spot *spot, *spots_end; // what is left of the chunk's bin
    card_setup setup;
} band_job;

static void clear_once(band_job *own) {
    if (!own->is_cleared)
        clear_band(&own->band);
    own->is_cleared = true;
}

static void blend_spots_before(const composition *job, band_job *own, int index) {
    for (; own->spot != own->spots_end && own->spot->index < index; own->spot++) {
        const round_spot *spot = own->spot;
        float depth = 0, hardness = 0;
        if (own->band.depths) {
            fetch_card(card_at(job, spot[MIN(own->spots_end - spot - 1, 4)].index));
            const mote_card *card = card_at(job, spot->index);
            depth = project_point(&job->view.to_screen, card->ends[0].middle).depth;
            hardness = 1 / card->softness;
        }

        clear_once(own);
        int first_run = job->view.framebuffer->matter && spot->color[3] > 0 ? MATTER_RUN : 0;
        job->spots.functions->blend(spot, depth, hardness, first_run, &own->band);
    }
}

static void blend_chunk(const composition *job, band_job *own, int chunk) {
    card_blender *blend = LANES_CHOOSE(job->view.framebuffer->context->desc.simd, mote_blend_card);
    if (job->spots.functions) {
        const spot_bins *bins = &job->compositor->bins[chunk];
        own->spot = bins->spots + bins->starts[own->row];
        own->spots_end = bins->spots + bins->starts[own->row + 1];
        for (const round_spot *spot = own->spot; spot < own->spots_end; spot += 2)
            PREFETCH(spot);
    }

    for (int next = 0; job->compositor->has_bits[chunk] && next < CHUNK_WORDS;) {
        picking picked;
        pick_cards(job, chunk, own->row, &next, &picked);
        for (int i = 0; i < picked.count; i++)
            fetch_card(card_at(job, picked.cards[i]));

        for (int i = 0; i < picked.count; i++) {
            blend_spots_before(job, own, picked.cards[i]);
            clear_once(own);
            mote_set_up_card(&job->view, card_at(job, picked.cards[i]), own->band.top, &own->setup);
            blend(&own->setup, &own->band);
        }
    }
    blend_spots_before(job, own, job->queue.count);
}

static void blend_band(void *argument, int number, int worker) {
    const composition *job = argument;
    const hdr_framebuffer *framebuffer = job->view.framebuffer;
    const framebuffer_level *level = &framebuffer->levels[0];
    card_band band = {number * CARD_BAND,
                      level->width,
                      MIN(CARD_BAND, level->height - number * CARD_BAND),
                      level->stride,
                      band_pitch(framebuffer),
                      worker_scratch(framebuffer->context, worker),
                      framebuffer->depths,
                      job->queue.multiplies};
    band_job own = {band, .row = number >> job->sharing};
    for (int chunk = 0; chunk < DIVIDE_UP(job->queue.count, SORTED_CHUNK); chunk++)
        blend_chunk(job, &own, chunk);
    if (own.is_cleared)
        (band.multiplies ? tint_band : composite_band)(framebuffer, &band);
}

void mote_composite(compositor *self, hdr_framebuffer *framebuffer, const view *eye,
                    card_queue queue) {
    const mote_context *context = framebuffer->context;
    const framebuffer_level *level = &framebuffer->levels[0];
    composition job = {self,
                       {&self->textures, framebuffer, projector_of(eye, level, (mote_vec2){0})},
                       .queue = queue};
    if (queue.count == 0)
        return;

    while ((job.bit_rows = ((level->height - 1) / CARD_BAND >> job.sharing) + 1) > MAX_BAND_GROUPS)
        job.sharing++;
    if (queue.spots)
        job.spots = (spot_source){LANES_CHOOSE(context->desc.simd, mote_spot_functions),
                                  level,
                                  queue.spots,
                                  queue.order,
                                  queue.count,
                                  job.sharing};

    mote_parallel_for(context, DIVIDE_UP(queue.count, SORTED_CHUNK), find_bands, &job);
    mote_parallel_for(context, DIVIDE_UP(level->height, CARD_BAND), blend_band, &job);
}
