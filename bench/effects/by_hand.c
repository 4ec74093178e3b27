// The battle without a world: what a game has to write around sims and a drawing.
#include "battle.h"
#include "support/race.h"

#include <stdlib.h>
#include <string.h>

struct by_hand {
    const mote_effect *effect;
    mote_drawing *drawing;
    mote_sim *sims[MAX_HITS];
    int count;
    int hits;
    mote_card cards[MAX_QUADS];
    uint64_t order[2][MAX_QUADS]; // a key above a card's index
};

by_hand *by_hand_create(const mote_effect *effect) {
    mote_error error;
    by_hand *battle = race_allocate(sizeof *battle);
    mote_sim *sample = mote_sim_create(effect, NULL, &error);
    battle->effect = effect;
    battle->count = battle->hits = 0;
    battle->drawing = sample ? mote_drawing_create(sample, NULL, &error) : NULL;
    race_require(battle->drawing, &error);
    mote_sim_destroy(sample);
    return battle;
}

void by_hand_destroy(by_hand *battle) {
    for (int i = 0; i < battle->count; i++)
        mote_sim_destroy(battle->sims[i]);
    mote_drawing_destroy(battle->drawing);
    free(battle);
}

static void step(by_hand *battle) {
    mote_error error;
    for (int i = battle->count - 1; i >= 0; i--) {
        if (mote_sim_is_over(battle->sims[i])) {
            mote_sim_destroy(battle->sims[i]);
            battle->sims[i] = battle->sims[--battle->count];
        }
    }

    for (int i = 0; i < HITS_PER_FRAME; i++) {
        mote_sim_desc desc = mote_sim_defaults();
        desc.position = hit_position(battle->hits);
        desc.seed = battle->hits++;
        battle->sims[battle->count] = mote_sim_create(battle->effect, &desc, &error);
        race_require(battle->sims[battle->count++], &error);
    }
    race_require(mote_sims_advance(battle->sims, battle->count, FRAME_SECONDS, &error), &error);
}

static int gather_cards(by_hand *battle) {
    mote_camera camera = battle_camera();
    mote_vec3 forward = mote_vec3_normalize(mote_vec3_sub(camera.target, camera.position));
    int count = 0;
    for (int i = 0; i < battle->count; i++) {
        mote_error error;
        const mote_geometry *frame =
            mote_drawing_update(battle->drawing, battle->sims[i], &camera, VIEW_HEIGHT, &error);
        race_require(frame, &error);
        for (int k = 0; k < frame->card_count; k++, count++) {
            const mote_card *card = &frame->cards[k];
            mote_vec3 middle = mote_vec3_lerp(card->ends[0].middle, card->ends[1].middle, 0.5f);
            float depth = mote_vec3_dot(mote_vec3_sub(middle, camera.position), forward);
            uint32_t bits;
            memcpy(&bits, &depth, sizeof bits);
            battle->cards[count] = *card;
            battle->order[0][count] = (uint64_t)~bits << 32 | (uint32_t)count;
        }
    }
    return count;
}

static void radix_sort(by_hand *battle, int count) {
    for (int digit = 0; digit < 4; digit++) {
        const uint64_t *from = battle->order[digit % 2];
        int shift = 32 + 8 * digit;
        int starts[257] = {0};
        for (int i = 0; i < count; i++)
            starts[(from[i] >> shift & 255) + 1]++;
        for (int i = 0; i < 256; i++)
            starts[i + 1] += starts[i];
        for (int i = 0; i < count; i++)
            battle->order[1 - digit % 2][starts[from[i] >> shift & 255]++] = from[i];
    }
}

int by_hand_frame(by_hand *battle, quad_vertex *vertices) {
    step(battle);
    int count = gather_cards(battle);
    radix_sort(battle, count);

    for (int i = 0; i < count; i++) {
        const mote_card *card = &battle->cards[(uint32_t)battle->order[0][i]];
        for (int corner = 0; corner < 4; corner++) {
            const mote_card_end *end = &card->ends[corner / 2];
            float side = corner % 2 ? 1.0f : -1.0f;
            float zoom = 0.5f + 0.5f * end->blur;
            *vertices++ = (quad_vertex){mote_vec3_add_scaled(end->middle, end->side, side),
                                        {0.5f + (2 * end->u - 1) * zoom, 0.5f + side * zoom},
                                        end->color,
                                        card->frame};
        }
    }
    return count;
}
