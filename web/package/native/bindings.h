// All that the TypeScript may name. tools/bindings.js reads the declarations from here.
#pragma once

#include "gpu.h"
#include "host.h"
#include "mote/catalog.h"
#include "mote/colliders.h"
#include "mote/crowd.h"
#include "mote/drawing.h"
#include "mote/live.h"
#include "mote/noise.h"
#include "mote/profile.h"
#include "mote/scene.h"
#include "mote/snapshot.h"
#include "mote/sound.h"

#include <stdlib.h>
