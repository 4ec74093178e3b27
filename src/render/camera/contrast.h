// Finds the layers that are darker than their background, which additive light cannot show.
#pragma once

#include "render/camera/samples.h"
#include "render/settings.h"

// Whether a dark layer would show on the background, and this one is blended in a way that the
// renderer may choose, or by alpha on a light background.
bool mote_may_be_dark(const render_settings *settings, const render_layer *layer);

// Sets `is_dark` on the layers. A layer with no `Cd` needs no samples. False if memory runs out.
bool mote_find_dark_layers(render_settings *settings, const mote_effect *effect,
                           framing_samples *samples);

// Opacity cannot be exposed as light can, so a dark layer is drawn larger instead. `usual` is the
// automatic size of sprites. All sizes are in metres.
float mote_dark_size(const render_layer *layer, float usual, float picture_height);
