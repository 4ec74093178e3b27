// Text to be set in a font, and drawn as an image of its coverage.
#pragma once

typedef struct lettering {
    const char *text; // UTF-8, whose lines end with \n
    const char *font; // a file, or an installed family with an optional style: "DejaVu Sans:bold"
    int em;           // the font's size, in pixels
    int line_height;  // in pixels
    float align;      // of each line: 0 for left, 0.5 for centred and 1 for right
} lettering;
