// When the tree is walked again for a better result. The CPU and the GPU share these.
#pragma once

// One cluster's estimated error may be this share of the whole field, times theta^4.
#define ERROR_SHARE 0.03f

// A further walk aims this far below the error that is allowed, as the field may turn out weaker.
#define REWALK_MARGIN 0.5f

// These bound the work for a field of 0, which no accuracy would satisfy.
#define MAX_WALKS 4
#define LEAST_ERROR_RATIO 0.01f // of one walk to the last
