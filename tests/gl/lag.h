// Makes the shared device's read-backs arrive some frames late, as a real GPU's do.
#pragma once

// Until lag_end, a read-back is unfinished for `frames` calls of lag_next_frame, and then finished.
void lag_begin(int frames);
void lag_next_frame(void);
void lag_end(void);
